#include "lyco/tracking/pose/slip.h"

#include <algorithm>
#include <span>

#include "lyco/core/statistics.h"

namespace lyco {
namespace {

constexpr double kStretchMm = 1000;
constexpr double kCameraScaleError = 0.015;

/// About a metre of the way.
struct Stretch {
  std::size_t end = 0;  ///< Past its last viewpoint.
  double start_mm = 0;
  double lead_sum = 0;  ///< Of how far the fruit put the camera ahead of the reported position.
  double count = 0;

  double lead() const { return lead_sum / count; }
};

/// A reported position is noisy, and the fruit measure the steps between its neighbours much
/// better.
void steady_positions(std::vector<Viewpoint>& viewpoints, const std::vector<double>& leads_mm) {
  constexpr std::size_t kEachSide = 4;
  for (std::size_t i = 0; i < viewpoints.size(); ++i) {
    const auto around = std::span(leads_mm)
                            .first(std::min(i + kEachSide + 1, leads_mm.size()))
                            .subspan(i - std::min(i, kEachSide));
    const double usual_mm = median(std::vector(around.begin(), around.end())).value_or(0);
    viewpoints[i].pose = viewpoints[i].pose.translate({leads_mm[i] - usual_mm, 0, 0});
  }
}

}  // namespace

double mend_slip(Path& path, const std::vector<cv::Affine3d>& mapped) {
  std::vector<Viewpoint>& viewpoints = path.viewpoints;
  std::vector<Stretch> stretches;
  std::vector<double> changes;
  std::vector<double> leads_mm;
  double lead_mm = 0;
  for (std::size_t i = 0; i < viewpoints.size(); ++i) {
    const cv::Affine3d& pose = viewpoints[i].pose;
    if (i > 0) {
      const cv::Vec3d seen =
          pose.rotation() *
          (mapped[i].rotation().t() * (mapped[i].translation() - mapped[i - 1].translation()));
      const double change =
          seen[0] - (pose.translation() - viewpoints[i - 1].pose.translation())[0];
      changes.push_back(std::abs(change));
      lead_mm += change;
    }
    leads_mm.push_back(lead_mm);
    if (i == 0 || std::abs(pose.translation()[0] - stretches.back().start_mm) >= kStretchMm)
      stretches.push_back({.start_mm = pose.translation()[0]});
    Stretch& stretch = stretches.back();
    stretch = {i + 1, stretch.start_mm, stretch.lead_sum + lead_mm, stretch.count + 1};
  }

  const double jitter = median(std::move(changes)).value_or(0);
  const auto slipped = [&](const Stretch& from, const Stretch& to, double way_mm) {
    return std::abs(to.lead() - from.lead()) >
           kCameraScaleError * way_mm + 3 * jitter * std::sqrt(1 / from.count + 1 / to.count);
  };
  const auto [low, high] = std::ranges::minmax_element(stretches, {}, &Stretch::start_mm);
  const bool throughout = slipped(*low, *high, high->start_mm - low->start_mm);
  double slip_mm = 0;
  double largest_mm = 0;
  const Stretch* last = stretches.data();
  for (std::size_t i = 0; const Stretch& stretch : stretches) {
    if (throughout || slipped(*last, stretch, kStretchMm)) slip_mm += stretch.lead() - last->lead();
    for (; i < stretch.end; ++i) viewpoints[i].pose = viewpoints[i].pose.translate({slip_mm, 0, 0});
    largest_mm = std::max(largest_mm, std::abs(slip_mm));
    last = &stretch;
  }
  steady_positions(viewpoints, leads_mm);
  return largest_mm;
}

}  // namespace lyco
