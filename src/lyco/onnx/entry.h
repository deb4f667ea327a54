#pragma once

#include <string>

#include "lyco/net/model.h"

/// The entry of the module that links protobuf. Fills `bytes` with an ONNX file that finds the
/// fruit of `model`, which has a dense head.
extern "C" [[gnu::visibility("default")]] void lyco_encode_onnx(const lyco::Model& model,
                                                                std::string& bytes);
