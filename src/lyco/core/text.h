#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lyco {

/// Only ASCII letters change.
std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);
/// The finite number that all of `text` spells, the same in every locale.
std::optional<double> parse_number(std::string_view text);

/// Orders runs of digits by value, so that frame9 comes before frame10.
bool natural_less(std::string_view a, std::string_view b);

/// "1 image", "2 images".
std::string counted(std::size_t count, std::string_view noun);
/// "45 s", "3 min 20 s", "2 h 5 min".
std::string format_duration(double seconds);
/// `value` to so many decimals, or NA where it is unknown.
std::string format_figure(std::optional<double> value, int decimals = 3);

}  // namespace lyco
