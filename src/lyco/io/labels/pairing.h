#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "lyco/core/error.h"

namespace lyco {

using Names = std::vector<std::string_view>;

template <typename Images>
Names names_of(const Images& images) {
  Names names;
  names.reserve(images.size());
  for (const auto& image : images) names.emplace_back(image.name);
  return names;
}

/// For each image name in `wanted`, the index of its partner in `offered`. Two names match if they
/// are equal, or else if one is the other with folders in front. If none match so, Label Studio's
/// prefixes are taken off one side. An ambiguity is an Error.
std::vector<std::optional<int>> pair_names(const Names& wanted, const Names& offered);

/// For predictions that are of other images than the labels, with a name from each.
Error no_partner_error(std::string_view predicted, std::string_view labelled);

}  // namespace lyco
