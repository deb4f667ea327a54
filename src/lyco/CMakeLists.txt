configure_file(core/version.h.in ${PROJECT_BINARY_DIR}/generated/lyco/core/version.h)
lyco_embed_templates(report/pages report/templates.h.in lyco/report/templates.h)

lyco_layer(core PUBLIC fmt::fmt opencv_core opencv_imgproc TBB::tbb)
lyco_layer(formats PUBLIC lyco_core nlohmann_json::nlohmann_json simdjson::simdjson
           PRIVATE JPEG::JPEG OpenSSL::Crypto opencv_imgcodecs PkgConfig::exif
                   PkgConfig::zip pugixml::pugixml)
target_link_libraries(lyco_formats PRIVATE PkgConfig::sqlite tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
lyco_layer(measure PUBLIC lyco_core)
lyco_layer(labels PUBLIC lyco_formats PRIVATE lyco_measure pugixml::pugixml yaml-cpp::yaml-cpp)
lyco_layer(report PUBLIC lyco_labels PRIVATE pantor::inja)
lyco_layer(eval PUBLIC lyco_labels lyco_report)
lyco_layer(net PUBLIC lyco_formats)
lyco_layer(engine PUBLIC lyco_net PRIVATE DNNL::dnnl OpenMP::OpenMP_CXX)
lyco_layer(plots PUBLIC lyco_report PRIVATE lyco_measure)
lyco_layer(detect PUBLIC lyco_engine lyco_measure lyco_report)
lyco_layer(study PUBLIC lyco_detect lyco_eval)
lyco_layer(simulate PUBLIC lyco_labels)
lyco_layer(survey PUBLIC lyco_detect lyco_plots PRIVATE opencv_features2d)
lyco_layer(cli PUBLIC CLI11::CLI11 lyco_study lyco_survey lyco_simulate lyco_plots lyco_detect lyco_eval PRIVATE indicators::indicators)
target_compile_definitions(lyco_cli PUBLIC CLI11_COMPILE)
target_compile_options(lyco_cli PRIVATE -O1)  # Nothing in it is hot, and it is slow to optimise.

add_executable(lyco cli/main.cpp)
target_link_libraries(lyco PRIVATE lyco_cli)
install(TARGETS lyco)

lyco_module(video SOURCES formats/modules/video.cpp LINKS PkgConfig::ffmpeg)
lyco_module(video_writer SOURCES formats/modules/video_writer.cpp LINKS opencv_videoio)
lyco_module(recording SOURCES formats/modules/recording.cpp LINKS realsense2::realsense2)
add_subdirectory(onnx)

# The library for other programs. It shows nothing but api/lyco.h, which they know as lyco/lyco.h.
add_library(lyco_api SHARED api/arguments.cpp api/files.cpp api/live.cpp)
add_library(lyco::lyco ALIAS lyco_api)
set_target_properties(lyco_api PROPERTIES OUTPUT_NAME lyco EXPORT_NAME lyco
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(lyco_api PRIVATE lyco_survey)
target_compile_options(lyco_api PRIVATE -Wno-attributes)  # Public classes hold hidden ones.
target_compile_features(lyco_api INTERFACE cxx_std_17)
configure_file(api/lyco.h ${PROJECT_BINARY_DIR}/include/lyco/lyco.h COPYONLY)
target_include_directories(lyco_api INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
# A program from an older compiler must still get the C++ library that lyco was built with.
target_link_libraries(lyco_api INTERFACE $<INSTALL_INTERFACE:-L${OpenCV_INSTALL_PATH}/lib>
                                         $<INSTALL_INTERFACE:-Wl,-rpath,${OpenCV_INSTALL_PATH}/lib>)
install(TARGETS lyco_api EXPORT lyco DESTINATION lib INCLUDES DESTINATION include)
install(FILES api/lyco.h DESTINATION include/lyco)

if(LYCO_TRAIN)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME train)
  lyco_layer(train PUBLIC lyco_detect lyco_eval torch PRIVATE CURL::libcurl DNNL::dnnl opencv_imgcodecs)
  lyco_module(cuda SOURCES train/modules/cuda.cpp LINKS lyco_train)
  add_executable(lyco-train cli/train_main.cpp)
  target_link_libraries(lyco-train PRIVATE lyco_cli lyco_train)
  install(TARGETS lyco-train)
endif()

if(LYCO_TESTS)
  lyco_layer(testing PUBLIC lyco_cli GTest::gmock_main PRIVATE realsense2::realsense2)
  file(GLOB tests CONFIGURE_DEPENDS */*_test.cpp)
  list(FILTER tests EXCLUDE REGEX "/train/[^/]*$")
  lyco_tests(lyco-tests ${tests})
  target_link_libraries(lyco-tests PRIVATE lyco_api)
endif()
if(LYCO_TESTS AND LYCO_TRAIN)
  file(GLOB tests CONFIGURE_DEPENDS train/*_test.cpp)
  lyco_tests(lyco-train-tests ${tests})
  target_link_libraries(lyco-train-tests PRIVATE lyco_train)
  add_dependencies(lyco-train-tests lyco-train)
  add_test(NAME EngineAgreement.HeldToAvx2 COMMAND lyco-train-tests --gtest_filter=EngineAgreement.*)
  set_tests_properties(EngineAgreement.HeldToAvx2 PROPERTIES ENVIRONMENT ONEDNN_MAX_CPU_ISA=AVX2)
endif()
