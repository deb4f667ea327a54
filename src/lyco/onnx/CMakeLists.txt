cmake_path(GET ONNX_PROTO PARENT_PATH proto_folder)
add_custom_command(OUTPUT onnx.pb.cc onnx.pb.h DEPENDS ${ONNX_PROTO}
                   COMMAND protobuf::protoc --cpp_out=. --proto_path=${proto_folder} ${ONNX_PROTO})
set(sources entry.cpp fruit.cpp network.cpp value.cpp)
lyco_module(onnx onnx SOURCES ${sources} onnx.pb.cc LINKS lyco_detect lyco_io protobuf::libprotobuf)
set_target_properties(lyco_onnx PROPERTIES UNITY_BUILD ON)
set_source_files_properties(onnx.pb.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(lyco_onnx SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(lyco_onnx PRIVATE -O0)  # It runs once, on a few hundred nodes.
# Other libraries in the process have their own copies of ONNX's classes.
set_target_properties(lyco_onnx PROPERTIES CXX_VISIBILITY_PRESET hidden)
