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
lyco_layer(train PUBLIC lyco_detect lyco_eval torch PRIVATE CURL::libcurl DNNL::dnnl)
lyco_layer(cli PUBLIC CLI11::CLI11 lyco_study lyco_survey lyco_simulate lyco_plots lyco_detect lyco_eval PRIVATE indicators::indicators)
target_compile_definitions(lyco_cli PUBLIC CLI11_COMPILE)
target_compile_options(lyco_cli PRIVATE -O1)  # Nothing in it is hot, and it is slow to optimise.

add_executable(lyco-train cli/train_main.cpp)
target_link_libraries(lyco-train PRIVATE lyco_cli lyco_train)

add_executable(lyco cli/main.cpp)
target_link_libraries(lyco PRIVATE lyco_cli)
install(TARGETS lyco lyco-train)

lyco_module(video PkgConfig::ffmpeg)
lyco_module(video_writer opencv_videoio)
lyco_module(recording realsense2::realsense2)

lyco_layer(testing PUBLIC lyco_cli GTest::gmock_main PRIVATE realsense2::realsense2)
file(GLOB tests CONFIGURE_DEPENDS */*_test.cpp)
list(FILTER tests EXCLUDE REGEX "/train/[^/]*$")
lyco_tests(lyco-tests ${tests})
file(GLOB tests CONFIGURE_DEPENDS train/*_test.cpp)
lyco_tests(lyco-train-tests ${tests})
target_link_libraries(lyco-train-tests PRIVATE lyco_train)
add_dependencies(lyco-train-tests lyco-train)

add_test(NAME EngineAgreement.HeldToAvx2 COMMAND lyco-train-tests --gtest_filter=EngineAgreement.*)
set_tests_properties(EngineAgreement.HeldToAvx2 PROPERTIES ENVIRONMENT ONEDNN_MAX_CPU_ISA=AVX2)
