include(GoogleTest)

# The include path from which `#include "lyco/NAME/..."` works, and no other folder's. So a layer
# can include only the layers that it links, and a wrong-way include fails the build.
function(lyco_headers_of name result)
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root}/lyco)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/lyco/${name} ${root}/lyco/${name} SYMBOLIC)
  set(${result} ${root} PARENT_SCOPE)
endfunction()

# Compiles each folder's sources as one unit, which reads the libraries' headers only once.
function(lyco_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# A layer is a static library made of its folder's sources, less tests, programs and libraries.
function(lyco_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "(_test|main)\\.cpp$|/(modules|library)/")
  add_library(lyco_${name} STATIC ${sources})
  lyco_unity(lyco_${name} ${sources})
  lyco_headers_of(${name} headers)
  target_include_directories(lyco_${name} PUBLIC ${headers} ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(lyco_${name} ${ARGN})
endfunction()

# Code that the programs load only when they need it, from ../lib/lyco, built or installed.
function(lyco_module name layer)
  cmake_parse_arguments(PARSE_ARGV 2 module "" "" "SOURCES;LINKS")
  add_library(lyco_${name} MODULE ${module_SOURCES})
  set_target_properties(lyco_${name} PROPERTIES
                        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lyco)
  lyco_headers_of(${layer} headers)
  target_include_directories(lyco_${name} PRIVATE ${headers})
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
  lyco_unity(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE lyco_testing)
  target_compile_options(${name} PRIVATE -O0)  # Optimising tests takes longer than it saves.
  add_dependencies(${name} lyco)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()
