#include "lyco/review/fruit_adder.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/core/polygon.h"
#include "lyco/core/statistics.h"
#include "lyco/io/rle.h"
#include "lyco/measure/ripeness.h"
#include "lyco/net/model_file.h"
#include "lyco/review/corrections.h"

namespace lyco::review {
namespace {

constexpr double kLeastCandidateScore = 0.15;
constexpr std::size_t kPicturesRemembered = 8;
/// Of a picture's long side, where it has no fruit to go by.
constexpr double kUsualFruitShare = 0.06;
constexpr double kGuessedSize = 0.6;  ///< Of the usual fruit.
constexpr int kLeastBoxSide = 3;

}  // namespace

FruitAdder::FruitAdder(const Results& results, PictureStore& store, const std::string& model)
    : results_(&results), store_(&store), outliner_(load_model(model).model) {}

std::vector<Detection> FruitAdder::faint_fruit(int picture) {
  const cv::Mat image = store_->read(picture);
  const std::scoped_lock lock(mutex_);
  for (const auto& [known, fruit] : faint_) {
    if (known == picture) return fruit;
  }
  faint_.emplace_front(picture, outliner_.faint_fruit(image));
  if (faint_.size() > kPicturesRemembered) faint_.pop_back();
  return faint_.front().second;
}

std::vector<Detection> FruitAdder::candidates(int picture, const std::vector<Box>& taken) {
  std::vector<Detection> fruit = faint_fruit(picture);
  std::erase_if(fruit, [&](const Detection& one) {
    return one.score < kLeastCandidateScore || is_taken(box_of(one), taken);
  });
  return fruit;
}

double FruitAdder::usual_size(int picture, cv::Size size) const {
  std::vector<double> sides;
  for (const auto& [id, box] : Corrections(*results_).shown_in(picture))
    sides.push_back(Box::of(box).long_side());
  return median(sides).value_or(kUsualFruitShare * std::max(size.width, size.height));
}

/// The run's classes need not be the model's, if its fruit came from a file.
int FruitAdder::class_for(const Detection& fruit, bool outlined) const {
  const std::vector<FruitClass>& classes = results_->classes;
  if (classes.empty()) throw Error("The run has no class to give a fruit.");
  const FruitClass wanted = outlined
                                ? outliner_.classes()[fruit.class_index]
                                : FruitClass{"", ripe_by_colour(fruit.red_fraction.value_or(0))};
  auto same = std::ranges::find(classes, wanted.name, &FruitClass::name);
  if (same == classes.end()) same = std::ranges::find(classes, wanted.ripe, &FruitClass::ripe);
  return same == classes.end() ? 0 : static_cast<int>(same - classes.begin());
}

Json FruitAdder::edit_for(const Json& request, const std::vector<Box>& taken) {
  const int picture = request.at("picture");
  const cv::Mat image = store_->read(picture);
  const cv::Rect2d whole(cv::Point(), image.size());
  std::optional<Detection> outlined;
  cv::Rect2d wanted;
  if (request.contains("box")) {
    const auto [x, y, width, height] = request["box"].get<std::array<double, 4>>();
    wanted = cv::Rect2d(x, y, width, height);
  } else {
    const auto [x, y] = request.at("at").get<std::array<double, 2>>();
    if (!whole.contains(cv::Point2d(x, y))) throw Error("Click inside the picture.");
    const double usual = usual_size(picture, image.size());
    outlined = outliner_.at(image, {x, y}, faint_fruit(picture), taken, usual);
    const double side = std::max<double>(kGuessedSize * usual, 2 * kLeastBoxSide);
    wanted = cv::Rect2d(x - side / 2, y - side / 2, side, side);
  }
  cv::Rect box = cv::Rect(wanted & whole) & cv::Rect(whole);
  if (std::min(box.width, box.height) < kLeastBoxSide) throw Error("That box is too small.");
  if (request.contains("box")) outlined = outliner_.in(image, Box::of(box));
  if (outlined) box = outlined->mask.bounds();

  Detection fruit = outlined.value_or(Detection{fill_ellipse(Box::of(box), image.size())});
  if (!is_grey(image)) fruit.red_fraction = red_fraction(image, fruit.mask);
  const FruitClass& fruit_class = results_->classes.at(class_for(fruit, outlined.has_value()));
  if (fruit.red_fraction && names_fruit(fruit_class.name))
    fruit.ripe = results_->grades_by_class ? fruit_class.ripe : ripe_by_colour(*fruit.red_fraction);
  Json edit{{"action", "add"},
            {"picture", picture},
            {"image", results_->pictures[picture].name},
            {"box", {box.x, box.y, box.width, box.height}},
            {"class", fruit_class.name},
            {"ripe", fruit.ripe},
            {"red_fraction", fruit.red_fraction}};
  if (outlined) edit["mask"] = encode_rle(fruit.mask);
  if (results_->is_survey) edit["plot"] = request.at("plot").get<int>();
  return edit;
}

}  // namespace lyco::review
