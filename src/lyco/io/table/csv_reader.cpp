#include "lyco/io/table/csv_reader.h"

#include <algorithm>

#include "lyco/core/text.h"

namespace lyco {

std::string_view trim_cell(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  for (text = trim(text); text.starts_with(kNoBreakSpace); text = trim(text)) {
    text.remove_prefix(kNoBreakSpace.size());
  }
  for (; text.ends_with(kNoBreakSpace); text = trim(text)) text.remove_suffix(kNoBreakSpace.size());
  return text;
}

bool CsvReader::next(std::vector<std::string>& cells) {
  cells.clear();
  if (rest_.empty()) return false;
  line_ = next_line_++;
  for (bool more = true; more;) {
    const std::optional<std::string> quoted = take_quoted();
    cells.emplace_back(trim_cell(quoted ? *quoted : take_plain()));
    more = rest_.starts_with(separator_);
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
  }
  return true;
}

std::optional<std::string> CsvReader::take_quoted() {
  std::size_t at = rest_.find_first_not_of(' ');
  if (at == std::string_view::npos || rest_[at] != '"') return std::nullopt;
  std::string cell;
  while (true) {
    const std::size_t quote = rest_.find('"', at + 1);
    if (quote == std::string_view::npos) return std::nullopt;
    cell += rest_.substr(at + 1, quote - at - 1);
    at = quote + 1;
    if (!rest_.substr(at).starts_with('"')) break;
    cell += '"';
  }
  at = std::min(rest_.find_first_not_of(' ', at), rest_.size());
  if (at < rest_.size() && !ends_cell(rest_[at])) return std::nullopt;
  rest_.remove_prefix(at);
  next_line_ += static_cast<int>(std::ranges::count(cell, '\n'));
  return cell;
}

std::string_view CsvReader::take_plain() {
  const std::string_view cell(rest_.begin(),
                              std::ranges::find_if(rest_, [&](char c) { return ends_cell(c); }));
  rest_.remove_prefix(cell.size());
  return cell;
}

}  // namespace lyco
