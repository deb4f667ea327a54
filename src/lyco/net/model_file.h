#pragma once

#include <set>
#include <string>

#include "lyco/core/path.h"
#include "lyco/net/model.h"

namespace lyco {

struct Safetensors;

inline constexpr int kModelFormatVersion = 3;

struct StoredModel {
  Model model;
  fs::path path;
  std::string sha256;
};

/// A safetensors file with f16 weights. Its metadata holds all else, the graphs too, so that a
/// change of architecture never breaks a stored model.
std::string encode_model(const Model& model);
Model decode_model(std::string_view bytes);
Model decode_model(Safetensors contents);
/// Whether lyco wrote it, rather than another tool.
bool is_model(const Safetensors& contents);

/// The names of the models that come with lyco.
std::set<std::string> bundled_models();

/// Both take a bundled model by its name, or any model by its path.
fs::path locate_model(const std::string& name_or_path);
StoredModel load_model(const std::string& name_or_path);

}  // namespace lyco
