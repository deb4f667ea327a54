# Without LYCO_FUZZ it is only compiled, so that it stays in step with the readers.
add_library(lyco_fuzz_entry OBJECT fuzz_readers.cpp)
target_link_libraries(lyco_fuzz_entry PUBLIC lyco_run)

if(LYCO_FUZZ)
  add_executable(lyco-fuzz)
  target_link_libraries(lyco-fuzz PRIVATE lyco_fuzz_entry)
  target_link_options(lyco-fuzz PRIVATE -fsanitize=fuzzer)
endif()
