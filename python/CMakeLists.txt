nanobind_add_module(_lyco NOMINSIZE NB_SUPPRESS_WARNINGS module.cpp images.cpp settings.cpp tables.cpp)
target_link_libraries(_lyco PRIVATE lyco_api)
set_target_properties(_lyco PROPERTIES UNITY_BUILD ON LIBRARY_OUTPUT_DIRECTORY lyco INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/../../..)

file(GLOB files CONFIGURE_DEPENDS lyco/*.*)
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  configure_file(${file} lyco/${name} COPYONLY)
endforeach()

set(package lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/lyco)
install(TARGETS _lyco DESTINATION ${package} COMPONENT python)
install(FILES ${files} DESTINATION ${package} COMPONENT python)
