#pragma once

#include <map>
#include <string>
#include <vector>

#include "lyco/core/table.h"
#include "lyco/io/files.h"

namespace lyco {

/// The most lines that a sheet of a workbook can hold below its header.
inline constexpr std::size_t kMaxWorkbookLines = 1'048'575;

/// An xlsx file with a sheet for each table. Their names must be plain words. What is unknown is
/// an empty cell, and no text is a formula.
void write_workbook(const fs::path& path, const std::vector<Table>& tables);

/// `parts` are the bytes of its files, by name.
void write_zip(const fs::path& path, const std::map<std::string, std::string>& parts);

}  // namespace lyco
