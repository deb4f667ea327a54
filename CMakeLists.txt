cmake_minimum_required(VERSION 3.28)
project(lyco VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Scores must round as pycocotools does, so no multiply and add may fuse.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
add_link_options(LINKER:--as-needed)

option(LYCO_FUZZ "Build lyco-fuzz, with clang's address and undefined-behaviour sanitizers" OFF)
if(LYCO_FUZZ)
  add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)
enable_testing()
add_subdirectory(src/lyco)
add_subdirectory(fuzz)
add_subdirectory(benchmarks)

# The programs look for the bundled models in ../share/lyco/models, built or installed.
file(GLOB models CONFIGURE_DEPENDS models/*)
foreach(model IN LISTS models)
  cmake_path(GET model FILENAME name)
  configure_file(${model} share/lyco/models/${name} COPYONLY)
endforeach()
install(FILES ${models} DESTINATION share/lyco/models)
