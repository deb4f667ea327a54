#include "lyco/io/installation.h"

#include <cstdlib>

namespace lyco {

std::string environment_variable(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  return value != nullptr && *value != '\0' ? value : otherwise;
}

}  // namespace lyco
