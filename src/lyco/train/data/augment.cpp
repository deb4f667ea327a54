#include "lyco/train/data/augment.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "lyco/train/data/clutter.h"
#include "lyco/train/data/lighting.h"
#include "lyco/train/data/paste.h"
#include "lyco/train/data/stages.h"
#include "lyco/train/data/views.h"

namespace lyco {
namespace {

// Shares of the crops, at full variety.
constexpr double kFarShare = 0.22;
constexpr double kCloseUpShare = 0.08;
constexpr double kCollageShare = 0.06;
constexpr double kPasteShare = 0.3;
constexpr double kRecolourShare = 0.22;
constexpr double kFoliageShare = 0.45;
constexpr double kDistractorShare = 0.25;

constexpr double kMinZoom = 0.2;
constexpr double kFarZoom = 0.55;
constexpr double kNearZoom = 1.5;
constexpr double kMaxZoom = 4;
constexpr int kMinPane = 64;
constexpr int kTextureSide = 128;

/// Draws one crop.
class Composer {
 public:
  Composer(const Dataset& data, int side, double variety, Random& random)
      : data_(&data), random_(&random), variety_(variety), crop_{cv::Mat(side, side, CV_8UC3)} {}

  Example compose() {
    const double zoom = draw_zoom();
    if (varies(kCollageShare)) {
      crop_ = draw_collage(crop_.image.size(), texture(), *random_);
    } else {
      fill_pane({{}, crop_.image.size()}, zoom);
    }
    if (random_->chance(kPasteShare)) paste_from_another(zoom);
    if (varies(kRecolourShare)) recolour_some();
    if (varies(kFoliageShare)) hide_some();
    if (varies(kDistractorShare)) {
      for (int left = 1 + random_->index(5); left > 0; --left)
        draw_distractor(crop_, texture(), *random_);
    }
    const bool colours_tell = relight(crop_.image, variety_, *random_);
    for (Target& target : crop_.targets) target.class_shows = target.class_shows && colours_tell;
    return std::move(crop_);
  }

 private:
  bool varies(double share) { return random_->chance(variety_ * share); }

  double draw_zoom() {
    if (varies(kFarShare)) return random_->log_uniform(kMinZoom, kFarZoom);
    // A large crop has room for the whole of a fruit that fills a photo.
    const double room = crop_.image.cols / 320.0;
    if (varies(kCloseUpShare * room * room)) return random_->log_uniform(kNearZoom, kMaxZoom);
    return random_->log_uniform(kFarZoom, kNearZoom);
  }

  /// A pane that a photo is too small for is shared among several.
  void fill_pane(cv::Rect pane, double zoom) {
    const Photo photo = data_->draw(*random_);
    const int length = std::max(pane.width, pane.height);
    if (length >= 2 * kMinPane && length > 1.2 * zoom * std::sqrt(photo.size.area())) {
      const int cut = cvRound(length * random_->uniform(0.35, 0.65));
      const bool wide = pane.width == length;
      const cv::Rect first(pane.tl(),
                           wide ? cv::Size(cut, pane.height) : cv::Size(pane.width, cut));
      const cv::Rect second(pane.tl() + (wide ? cv::Point(cut, 0) : cv::Point(0, cut)), pane.br());
      for (const cv::Rect& part : {first, second})
        fill_pane(part, zoom * random_->log_uniform(0.85, 1.25));
      return;
    }
    // A view that lies wholly within a fruit would teach that any smooth patch is one.
    for (const Target& fruit : photo.targets)
      zoom = std::min(zoom, std::max(0.9 * length / fruit.box.long_side(), 1.0));
    // The less of a photo a view shows, the likelier it would be to miss all fruit.
    const double shown = pane.area() / (zoom * zoom * photo.size.area());
    const bool near_fruit = random_->chance(std::clamp(0.75 - shown, 0.3, 0.65));
    Example view = random_view(photo, pane.size(), zoom, near_fruit, *random_);
    view.image.copyTo(crop_.image(pane));
    crop_.doubts.push_back({Box::of(pane), zoom * photo.least_labelled});
    for (Target& target : view.targets) {
      target.box = Box::of(target.pixels() + pane.tl());
      crop_.targets.push_back(std::move(target));
    }
  }

  void paste_from_another(double zoom) {
    const int side = crop_.image.cols;
    const int part = std::min(side, 224);
    const Example donor =
        random_view(data_->draw(*random_), {part, part}, zoom, /*near_fruit=*/true, *random_);
    const cv::Point offset{random_->index(side - part + 1), random_->index(side - part + 1)};
    const cv::Rect inside(1, 1, part - 2, part - 2);
    for (const Target& fruit : donor.targets) {
      const bool whole = (fruit.pixels() & inside) == fruit.pixels();
      if (fruit.outlined && !fruit.crowd && whole && random_->chance(0.7))
        paste_fruit(donor, fruit, offset, crop_);
    }
  }

  void recolour_some() {
    for (Target& fruit : crop_.targets) {
      if (!fruit.outlined || fruit.crowd || random_->chance(0.4)) continue;
      const cv::Vec3d colour = draw_fruit_colour(*random_);
      const cv::Scalar old = cv::mean(crop_.image(fruit.pixels()), fruit.coverage);
      const double value = std::max(old[0], old[1]) * random_->uniform(0.85, 1.7);
      recolour_fruit(crop_.image, fruit, colour * std::min(value, 230.0));
      const std::optional<int> stage = data_->has_stages() ? stage_of_colour(colour) : std::nullopt;
      fruit.class_index = stage.value_or(0);
      fruit.class_shows = stage.has_value();
    }
  }

  /// Foliage is drawn where there is no fruit too, or it would give the fruit away.
  void hide_some() {
    std::vector<Box> places;
    for (const Target& fruit : crop_.targets) {
      if (fruit.box.long_side() < 16 || random_->chance(0.45)) continue;
      places.insert(places.end(), 1 + random_->index(2), fruit.box);
    }
    places.resize(std::min<std::size_t>(places.size(), 10));
    for (std::size_t left = 1 + places.size() / 2; left > 0; --left) {
      const double size = random_->log_uniform(20, 100);
      places.push_back({random_->uniform(-size, crop_.image.cols),
                        random_->uniform(-size, crop_.image.rows), size, size});
    }
    for (const Box& place : places) draw_foliage(crop_, place, texture(), *random_);
  }

  /// A view without fruit, and of foliage if a few tries find one.
  const cv::Mat& texture() {
    if (!texture_.empty()) return texture_;
    const cv::Size size(kTextureSide, kTextureSide);
    texture_ = cv::Mat(size, CV_8UC3, cv::Scalar::all(110));
    for (int tries = 0; tries < 5; ++tries) {
      const Photo photo = data_->draw(*random_);
      const double zoom = random_->log_uniform(kFarZoom, kNearZoom);
      const Example view = random_view(photo, size, zoom, /*near_fruit=*/false, *random_);
      if (!view.targets.empty()) continue;
      texture_ = view.image;
      const cv::Scalar colour = cv::mean(texture_);
      if (colour[1] > 1.08 * std::max(colour[0], colour[2])) break;
    }
    return texture_;
  }

  const Dataset* data_;
  Random* random_;
  double variety_;
  Example crop_;
  cv::Mat texture_;
};

}  // namespace

Example draw_crop(const Dataset& data, int side, double variety, Random& random) {
  // Many of IPP's functions first ask what the processor is, which takes a virtual machine longer
  // than the work does. The setting is this thread's alone.
  const bool used = cv::ipp::useIPP();
  cv::ipp::setUseIPP(false);
  Example crop = Composer(data, side, variety, random).compose();
  cv::ipp::setUseIPP(used);
  return crop;
}

}  // namespace lyco
