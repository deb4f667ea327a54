#pragma once

#include "lyco/core/path.h"

namespace lyco {

/// The folder that holds bin/, lib/ and share/, whether lyco runs as a program, a library or a
/// Python module, built or installed.
fs::path installation_folder();

/// Throws an Error without a subject, such as "needs lyco's video module".
void* module_address(const char* module, const char* function);

/// A function of a module in lib/lyco, which then stays loaded. Modules keep large libraries out of
/// the start of every program that does not use them.
template <typename Function>
Function& module_entry(const char* module, const char* function) {
  return *reinterpret_cast<Function*>(module_address(module, function));
}

}  // namespace lyco
