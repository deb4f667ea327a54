#include "lyco/io/labels/pairing.h"

#include <unordered_map>

#include "lyco/core/error.h"

namespace lyco {
namespace {

/// Calls `visit` with `name`, and then with it less one folder after another, until that says stop.
template <typename Visit>
void for_each_ending(std::string_view name, const Visit& visit) {
  while (!visit(name) && name.find('/') != std::string_view::npos) {
    name.remove_prefix(name.find('/') + 1);
  }
}

/// Finds images by whole names and by the endings of their names.
class NameIndex {
 public:
  explicit NameIndex(const Names& names) : names_(&names) {
    for (int i = 0; i < std::ssize(names); ++i) {
      whole_[names[i]].push_back(i);
      for_each_ending(names[i], [&](std::string_view ending) {
        endings_[ending].push_back(i);
        return false;
      });
    }
  }

  /// The image of this name, or of the longest ending of it, or else the one that ends in it.
  std::optional<int> find(std::string_view name) const {
    const std::vector<int>* matches = nullptr;
    const auto look_in = [&](const Indices& indices, std::string_view key) {
      if (const auto entry = indices.find(key); entry != indices.end()) matches = &entry->second;
      return matches != nullptr;
    };
    if (!look_in(whole_, name) && !look_in(endings_, name)) {
      for_each_ending(name, [&](std::string_view ending) { return look_in(whole_, ending); });
    }
    if (matches == nullptr) return std::nullopt;
    if (matches->size() > 1) {
      throw Error("the image {} could be {} or {}; give both sides the same names", name,
                  names_->at(matches->at(0)), names_->at(matches->at(1)));
    }
    return matches->front();
  }

 private:
  using Indices = std::unordered_map<std::string_view, std::vector<int>>;

  const Names* names_;
  Indices whole_;
  Indices endings_;
};

}  // namespace

std::vector<std::optional<int>> pair_names(const Names& wanted, const Names& offered) {
  std::vector<std::optional<int>> partners(wanted.size());
  if (wanted == offered) {  // Even where a name occurs twice.
    for (int i = 0; i < std::ssize(partners); ++i) partners[i] = i;
    return partners;
  }
  const NameIndex in_wanted(wanted);
  const NameIndex in_offered(offered);
  for (int i = 0; i < std::ssize(partners); ++i) {
    // Each must be the other's best match.
    const std::optional<int> partner = in_offered.find(wanted[i]);
    if (partner && in_wanted.find(offered[*partner]) == i) partners[i] = partner;
  }
  return partners;
}

}  // namespace lyco
