configure_file(core/version.h.in ${PROJECT_BINARY_DIR}/generated/lyco/core/version.h)
lyco_embed_templates(report/pages report/templates.h.in lyco/report/templates.h)

# A layer sees the headers of its own links, and of their PUBLIC ones. Those that keep io PRIVATE
# hand no files on, so detect, tracking and pipeline cannot touch any.
lyco_layer(core PUBLIC fmt::fmt opencv_core opencv_imgproc TBB::tbb PRIVATE ${CMAKE_DL_LIBS})
lyco_layer(measure PUBLIC lyco_core)
lyco_layer(io PUBLIC lyco_measure nlohmann_json::nlohmann_json simdjson::simdjson
           PRIVATE JPEG::JPEG OpenSSL::Crypto opencv_imgcodecs PkgConfig::exif PkgConfig::zip pugixml::pugixml
                   tomlplusplus::tomlplusplus yaml-cpp::yaml-cpp)
lyco_layer(net PUBLIC lyco_core PRIVATE lyco_io)
lyco_layer(engine PUBLIC lyco_net PRIVATE lyco_io DNNL::dnnl OpenMP::OpenMP_CXX)
lyco_layer(detect PUBLIC lyco_engine lyco_measure)
lyco_layer(tracking PUBLIC lyco_measure PRIVATE lyco_io)
lyco_layer(trial PUBLIC lyco_core PRIVATE lyco_io Eigen3::Eigen)
lyco_layer(pipeline PUBLIC lyco_detect lyco_tracking lyco_trial)
lyco_layer(sources PUBLIC lyco_pipeline lyco_io)
lyco_layer(eval PUBLIC lyco_io)
lyco_layer(study PUBLIC lyco_sources lyco_eval)
lyco_layer(report PUBLIC lyco_study PRIVATE pantor::inja)
lyco_layer(run PUBLIC lyco_report PRIVATE PkgConfig::sqlite)
lyco_layer(simulate PUBLIC lyco_io)
lyco_layer(api PUBLIC lyco_run)
lyco_layer(cli PUBLIC CLI11::CLI11 lyco_run lyco_simulate PRIVATE indicators::indicators)
target_compile_definitions(lyco_cli PUBLIC CLI11_COMPILE)
# The commands name what lyco-train and the ONNX module do, without linking either.
foreach(layer train onnx)
  lyco_headers_of(${layer} headers)
  target_include_directories(lyco_cli PUBLIC ${headers})
endforeach()
foreach(layer trial sources study report run api cli)
  target_compile_options(lyco_${layer} PRIVATE -O1)  # Little in them is hot, and they are slow to optimise.
endforeach()

add_executable(lyco cli/main.cpp)
target_link_libraries(lyco PRIVATE lyco_cli)
install(TARGETS lyco)

lyco_module(video io SOURCES io/video/modules/video.cpp LINKS PkgConfig::ffmpeg)
lyco_module(video_writer io SOURCES io/video/modules/video_writer.cpp LINKS opencv_videoio)
lyco_module(recording io SOURCES io/video/modules/recording.cpp LINKS realsense2::realsense2)
lyco_module(aruco measure SOURCES measure/modules/aruco.cpp LINKS opencv_objdetect)
lyco_module(corners tracking SOURCES tracking/pose/modules/corners.cpp LINKS opencv_calib3d opencv_features2d opencv_video)
lyco_module(odometry tracking SOURCES tracking/pose/modules/odometry.cpp LINKS Ceres::ceres)
add_subdirectory(onnx)

# The library for other programs. It shows nothing but api/library/lyco.h, which they know as
# lyco/lyco.h, and the two plain headers that it includes.
add_library(lyco_library SHARED api/library/lyco.cpp)
add_library(lyco::lyco ALIAS lyco_library)
set_target_properties(lyco_library PROPERTIES OUTPUT_NAME lyco EXPORT_NAME lyco
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(lyco_library PRIVATE lyco_api)
target_compile_options(lyco_library PRIVATE -Wno-attributes)  # Public classes hold hidden ones.
target_compile_features(lyco_library INTERFACE cxx_std_17)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/lyco/api ${PROJECT_BINARY_DIR}/include/lyco/core)
foreach(header api/library/lyco.h api/image.h core/settings.h)
  string(REPLACE api/library/ "" name ${header})
  cmake_path(GET name PARENT_PATH folder)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${header} ${PROJECT_BINARY_DIR}/include/lyco/${name} SYMBOLIC)
  install(FILES ${header} DESTINATION include/lyco/${folder})
endforeach()
target_include_directories(lyco_library PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
# A program from an older compiler must still get the C++ library that lyco was built with.
target_link_libraries(lyco_library INTERFACE $<INSTALL_INTERFACE:-L${OpenCV_INSTALL_PATH}/lib>
                                             $<INSTALL_INTERFACE:-Wl,-rpath,${OpenCV_INSTALL_PATH}/lib>)
install(TARGETS lyco_library EXPORT lyco DESTINATION lib INCLUDES DESTINATION include)

if(LYCO_TRAIN)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME train)
  lyco_layer(train PUBLIC lyco_report torch PRIVATE CURL::libcurl DNNL::dnnl opencv_imgcodecs)
  lyco_module(cuda train SOURCES train/modules/cuda.cpp LINKS lyco_train)
  add_executable(lyco-train cli/train_main.cpp)
  target_link_libraries(lyco-train PRIVATE lyco_cli lyco_train)
  install(TARGETS lyco-train)
endif()

if(LYCO_TESTS)
  lyco_layer(testing PUBLIC lyco_cli GTest::gmock_main PRIVATE realsense2::realsense2)
  target_compile_options(lyco_testing PRIVATE -O1)
  file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
  set(train_tests ${tests})
  list(FILTER tests EXCLUDE REGEX "^train/")
  lyco_tests(lyco-tests ${tests})
  target_link_libraries(lyco-tests PRIVATE lyco_library)
endif()
if(LYCO_TESTS AND LYCO_TRAIN)
  list(FILTER train_tests INCLUDE REGEX "^train/")
  lyco_tests(lyco-train-tests ${train_tests})
  target_link_libraries(lyco-train-tests PRIVATE lyco_train)
  add_dependencies(lyco-train-tests lyco-train)
  add_test(NAME EngineAgreement.HeldToAvx2 COMMAND lyco-train-tests --gtest_filter=EngineAgreement.*)
  set_tests_properties(EngineAgreement.HeldToAvx2 PROPERTIES ENVIRONMENT ONEDNN_MAX_CPU_ISA=AVX2)
endif()
