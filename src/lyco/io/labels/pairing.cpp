#include "lyco/io/labels/pairing.h"

#include <algorithm>
#include <unordered_map>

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

std::vector<std::optional<int>> pair_by_endings(const Names& wanted, const Names& offered) {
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

/// The names of the files as they were before Label Studio put eight hex digits in front: with `-`
/// on upload, and with `__` on export. Nothing unless all names have them, and they are no dates.
Names before_label_studio(const Names& names, bool keep_digits) {
  constexpr std::size_t kDigits = 8;
  Names plain;
  bool letters = false;
  for (std::string_view name : names) {
    name.remove_prefix(name.rfind('/') + 1);
    if (name.find_first_not_of("0123456789abcdef") != kDigits) return {};
    const std::string_view rest = name.substr(kDigits);
    if (!rest.starts_with('-') && !rest.starts_with("__")) return {};
    letters = letters || name.find_first_not_of("0123456789") < kDigits;
    plain.push_back(keep_digits ? name : rest.substr(rest.front() == '-' ? 1 : 2));
  }
  return letters ? plain : Names();
}

}  // namespace

std::vector<std::optional<int>> pair_names(const Names& wanted, const Names& offered) {
  std::vector<std::optional<int>> partners = pair_by_endings(wanted, offered);
  const auto retry = [&](const Names& one, const Names& other) {
    if (!one.empty() && std::ranges::none_of(partners, &std::optional<int>::has_value)) {
      partners = pair_by_endings(one, other);
    }
  };
  for (const bool keep_digits : {true, false}) {
    retry(before_label_studio(wanted, keep_digits), offered);
    retry(wanted, before_label_studio(offered, keep_digits));
  }
  return partners;
}

Error no_partner_error(std::string_view predicted, std::string_view labelled) {
  return Error("has none of the labelled images: its names are like {}, and the labels' like {}",
               predicted, labelled);
}

}  // namespace lyco
