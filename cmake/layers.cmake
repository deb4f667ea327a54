include(GoogleTest)

# A layer is a static library made of its folder's sources, less tests and `main` files.
function(lyco_layer name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "(_test|main)\\.cpp$")
  add_library(lyco_${name} STATIC ${sources})
  target_include_directories(lyco_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(lyco_${name} ${ARGN})
endfunction()

# Code that the programs load only when they need it, from ../lib/lyco, built or installed.
function(lyco_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;LINKS")
  add_library(lyco_${name} MODULE ${module_SOURCES})
  set_target_properties(lyco_${name} PROPERTIES
                        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lyco)
  target_link_libraries(lyco_${name} PRIVATE lyco_core ${module_LINKS})
  add_dependencies(lyco lyco_${name})
  install(TARGETS lyco_${name} DESTINATION lib/lyco)
endfunction()

# Compiles the files of a folder into the program, as a map from name to text.
function(lyco_embed_templates folder pattern header)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(file IN LISTS files)
    file(READ ${file} text)
    cmake_path(GET file FILENAME name)
    string(APPEND templates "    {\"${name}\", R\"template(${text})template\"},\n")
  endforeach()
  configure_file(${pattern} ${PROJECT_BINARY_DIR}/generated/${header} @ONLY)
endfunction()

function(lyco_tests name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE lyco_testing)
  target_compile_options(${name} PRIVATE -O0)  # Optimising tests takes longer than it saves.
  add_dependencies(${name} lyco)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()
