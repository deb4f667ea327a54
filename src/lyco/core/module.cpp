#include "lyco/core/module.h"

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

}  // namespace lyco
