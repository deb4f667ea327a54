#include "lyco/io/installation.h"

#include <dlfcn.h>

#include <cerrno>

#include "lyco/core/error.h"

namespace lyco {

fs::path installation_folder() {
  Dl_info code{};
  dladdr(reinterpret_cast<void*>(&installation_folder), &code);
  fs::path file = code.dli_fname;
#ifdef __GLIBC__
  // Of a program, glibc gives only the name by which it was called.
  if (file == program_invocation_name) file = "/proc/self/exe";
#endif
  fs::path folder = fs::canonical(file).parent_path();
  while (folder.has_relative_path() && !fs::exists(folder / "share/lyco"))
    folder = folder.parent_path();
  return folder;
}

void* module_address(const char* module, const char* function) {
  const fs::path file = installation_folder() / "lib/lyco" / fmt::format("{}.so", module);
  void* loaded = dlopen(file.c_str(), RTLD_LAZY);
  void* address = loaded == nullptr ? nullptr : dlsym(loaded, function);
  if (address == nullptr) {
    throw Error("needs lyco's {} module, which cannot be loaded: {}", module,
                dlerror());  // NOLINT(concurrency-mt-unsafe): each thread has its own message.
  }
  return address;
}

std::string environment_variable(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  return value != nullptr && *value != '\0' ? value : otherwise;
}

}  // namespace lyco
