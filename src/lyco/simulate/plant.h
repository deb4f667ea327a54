#pragma once

#include <utility>
#include <vector>

#include "lyco/simulate/greenhouse.h"

namespace lyco::sim {

/// Grows the plants of one face, in order along the row, and appends their fruit to `fruit`.
class Grower {
 public:
  Grower(Side side, const GreenhouseOptions& options, Random& random, std::vector<TrueFruit>& fruit)
      : side_(side),
        length_mm_(options.length_m * 1000),
        single_row_(options.single_row),
        random_(&random),
        fruit_(&fruit),
        first_(fruit.size()) {}

  void lay_gutter();
  void grow_plant(double x_mm, const Genotype& genotype);
  std::vector<Part> take_parts() { return std::move(parts_); }

 private:
  void grow_leaf(cv::Vec3d from);
  void grow_truss(cv::Vec3d from, const Genotype& genotype);
  void hang_fruit(const cv::Vec3d& from, cv::Vec3d way, double diameter_mm, double ripeness,
                  double elongation);
  bool has_room(const cv::Vec3d& centre, double diameter_mm) const;
  void add_tube(const cv::Vec3d& from, const cv::Vec3d& to, double radius_mm,
                const cv::Vec3d& colour, Surface surface = Surface::kStem);
  cv::Vec3d jitter(double deviation);
  /// `colour`, a little lighter or darker and yellower or bluer.
  cv::Vec3d vary(const cv::Vec3d& colour);

  Side side_;
  double length_mm_;
  bool single_row_;
  Random* random_;
  std::vector<TrueFruit>* fruit_;
  std::size_t first_;  ///< This face's first fruit.
  std::vector<Part> parts_;
};

}  // namespace lyco::sim
