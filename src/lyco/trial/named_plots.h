#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/counted.h"
#include "lyco/trial/layout.h"

namespace lyco {

/// For each of `files`, the plot that it is named after or that a folder above it is: an index into
/// the layout's plots. The files are paths without an extension. A name may go on after the plot's,
/// as `P7_left` does, or be one that Field Book gave. Files that are not certain are left out,
/// and it is an Error if all are.
std::map<std::string, std::size_t> match_to_plots(const std::vector<std::string>& files,
                                                  const Layout& layout);

/// Gives each plot all of every row that is named after it. A row is a file, or a folder of them.
Layout place_by_names(Layout layout, const CountedRows& counted,
                      std::vector<std::string>& warnings);

}  // namespace lyco
