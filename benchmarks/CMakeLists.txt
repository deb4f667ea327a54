add_executable(lyco-stages EXCLUDE_FROM_ALL maskrcnn_stages.cpp)
target_link_libraries(lyco-stages PRIVATE lyco_train)
