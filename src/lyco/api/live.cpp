#include <mutex>

#include "lyco/api/arguments.h"
#include "lyco/core/error.h"
#include "lyco/plots/sums.h"
#include "lyco/survey/glance.h"
#include "lyco/survey/merger.h"

namespace lyco::api {

struct Detector::State {
  Finder finder;

  FrameResult look_at(const Pixels& pixels, const lyco::Camera& camera, bool surveyed) const {
    FrameResult result{.camera = camera,
                       .size = pixels.colour.size(),
                       .fruit = finder.find({.frame = surveyed}, pixels.colour)};
    result.measurements = measure_fruit(result.fruit, pixels.depth, camera,
                                        surveyed ? Discs::kAlways : Discs::kForSizes);
    return result;
  }

  std::vector<Fruit> fruit_of(const FrameResult& result) const {
    std::vector<Fruit> all;
    for (const lyco::Fruit& own : result.fruit) {
      const Measurement& measured = result.measurements[all.size()];
      const cv::Rect box = own.mask.bounds();
      Fruit& fruit =
          all.emplace_back(Fruit{.score = own.score,
                                 .class_name = finder.grader.classes()[own.class_index].name,
                                 .ripe = own.ripe,
                                 .red_fraction = own.red_fraction,
                                 .x = box.x,
                                 .y = box.y,
                                 .width = box.width,
                                 .height = box.height,
                                 .area_px = own.mask.area(),
                                 .mask = std::vector<std::uint8_t>(box.area()),
                                 .foreground = measured.foreground,
                                 .depth_mm = measured.depth_mm});
      cv::min(own.mask.patch(), 1, cv::Mat(box.size(), CV_8U, fruit.mask.data()));
      if (!measured.sphere) continue;
      const auto& [centre, diameter] = *measured.sphere;
      fruit.diameter_mm = diameter;
      fruit.centre_mm = {centre.x, centre.y, centre.z};
    }
    return all;
  }
};

Detector::Detector(const Options& options) {
  Progress silent;
  state_ = std::make_shared<State>(make_finder(own_options(options), {}, silent));
}

std::vector<Fruit> Detector::detect(const Image& colour, const Image& depth,
                                    const Camera& camera) const {
  const lyco::Camera own = own_camera(camera);
  return state_->fruit_of(state_->look_at(own_pixels(colour, depth, own), own, /*surveyed=*/false));
}

struct Survey::State {
  std::shared_ptr<const Detector::State> detector;
  Merger merger{detector->finder.grader, {}};
  std::mutex mutex;
  int frames = 0;
};

Survey::Survey(const Detector& detector) : state_(std::make_shared<State>(detector.state_)) {}

std::vector<Fruit> Survey::add(const Place& place, const Image& colour, const Image& depth,
                               const Camera& camera) {
  const lyco::Camera own = own_camera(camera);
  const Placement placement = own_placement(place);
  facing(own, placement.heading);  // Refuses the frame before the merger holds it.
  const Pixels pixels = own_pixels(colour, depth, own);
  const FrameResult result = state_->detector->look_at(pixels, own, /*surveyed=*/true);
  if (Glance glance = glance_at(result, pixels, /*with_corners=*/false); !glance.black) {
    const std::scoped_lock lock(state_->mutex);
    state_->merger.add({state_->frames++, placement, own, result.size, std::move(glance.sightings),
                        glance.coarse_depth});
  }
  return state_->detector->fruit_of(result);
}

std::vector<CountedFruit> Survey::fruit() const {
  // Counting places the frames that wait for their fellows, so it is done on a copy.
  std::unique_lock lock(state_->mutex);
  Merger merger = state_->merger;
  lock.unlock();
  std::vector<CountedFruit> all;
  for (const lyco::CountedFruit& own : merger.count().fruit) {
    all.push_back({.row = own.row,
                   .side = own.side,
                   .x_mm = own.x_mm,
                   .y_mm = own.y_mm,
                   .z_mm = own.z_mm,
                   .diameter_mm = own.diameter_mm,
                   .weight_g = own.diameter_mm ? std::optional(sphere_weight_g(*own.diameter_mm))
                                               : std::nullopt,
                   .class_name = state_->detector->finder.grader.classes()[own.class_index].name,
                   .ripe = own.ripe,
                   .views = static_cast<int>(own.views.size())});
  }
  return all;
}

}  // namespace lyco::api
