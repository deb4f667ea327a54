add_executable(lyco-latency EXCLUDE_FROM_ALL latency.cpp)
target_link_libraries(lyco-latency PRIVATE lyco::lyco lyco_io)

if(LYCO_TRAIN)
  add_executable(lyco-stages EXCLUDE_FROM_ALL maskrcnn_stages.cpp)
  target_link_libraries(lyco-stages PRIVATE lyco_train)
endif()
