#pragma once

#include <list>
#include <mutex>

#include "lyco/review/outliner.h"
#include "lyco/review/picture_store.h"

namespace lyco::review {

/// Turns a click or a dragged box into the edit that adds a fruit. Any thread may call it.
class FruitAdder {
 public:
  /// `results` and `store` must outlive this. `model` is as `--model` takes it.
  FruitAdder(const Results& results, PictureStore& store, const std::string& model);

  /// The fruit under the score cut that are worth a look.
  std::vector<Detection> candidates(int picture, const std::vector<Box>& taken);

  /// `request` has the `picture`, and `at` or `box`. The edit lacks only its fruit's number. Where
  /// the model finds no outline it has the box alone, which for a click is a guess.
  Json edit_for(const Json& request, const std::vector<Box>& taken);

 private:
  std::vector<Detection> faint_fruit(int picture);
  double usual_size(int picture, cv::Size size) const;
  int class_for(const Detection& fruit, bool outlined) const;

  const Results* results_;
  PictureStore* store_;
  Outliner outliner_;
  std::mutex mutex_;
  std::list<std::pair<int, std::vector<Detection>>> faint_;  ///< Of the latest pictures.
};

}  // namespace lyco::review
