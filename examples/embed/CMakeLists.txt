cmake_minimum_required(VERSION 3.16)
project(pick LANGUAGES CXX)

if(NOT TARGET lyco::lyco)
  find_package(lyco REQUIRED)
endif()
add_executable(pick pick.cpp)
target_link_libraries(pick PRIVATE lyco::lyco)
