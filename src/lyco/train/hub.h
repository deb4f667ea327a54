#pragma once

#include <string>

#include "lyco/core/progress.h"
#include "lyco/io/files.h"

namespace lyco {

/// Whether `text` has the form OWNER/MODEL, and does not end as a file of weights would.
bool is_hub_name(const std::string& text);

/// The `model.safetensors` of a model on the Hugging Face hub, downloaded once into the cache that
/// the hub's own clients use. It honours their variables and their token file, SSL_CERT_FILE and
/// the proxy variables.
fs::path fetch_from_hub(const std::string& name, Progress& progress);

}  // namespace lyco
