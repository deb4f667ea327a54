#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "lyco/core/fruit.h"
#include "lyco/formats/journal.h"

namespace lyco {

struct Finder;

/// The fruit that a model has found so far, kept in an output folder for a run that resumes. They
/// are filed under a hash of the very pixels, the model, its settings and lyco's version, so that
/// nothing stale can come back. Any number of threads may use it at once.
class SavedFruit {
 public:
  SavedFruit(const fs::path& folder, const Finder& finder);

  std::uint64_t key(const std::string& name, const cv::Mat& image) const;
  std::optional<std::vector<Fruit>> find(std::uint64_t key, cv::Size image_size);
  void save(std::uint64_t key, const std::vector<Fruit>& fruit);

 private:
  Journal journal_;
  std::uint64_t settings_key_;
};

}  // namespace lyco
