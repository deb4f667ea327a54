#include "lyco/simulate/plant.h"

#include <algorithm>
#include <span>

namespace lyco::sim {
namespace {

const cv::Vec3d kUp(0, 0, 1);
const cv::Vec3d kStemGreen(118, 146, 66);
const cv::Vec3d kLeafGreen(76, 124, 56);
const cv::Vec3d kWhitePlastic(190, 192, 186);

constexpr double kGutterHeightMm = 480;
constexpr double kWireHeightMm = 3500;
/// A stem bears three leaves and a truss, over and over.
constexpr double kNodeSpacingMm = 68;
/// Trusses below this have been picked.
constexpr double kLowestTrussMm = 800;

/// Right-handed axes of these lengths: the first along `first`, the third as near `third` as can
/// be.
cv::Matx33d axes_along(const cv::Vec3d& first, const cv::Vec3d& third, const cv::Vec3d& lengths) {
  const cv::Vec3d x = cv::normalize(first);
  const cv::Vec3d y = cv::normalize(third.cross(x));
  const cv::Vec3d z = x.cross(y);
  return cv::Matx33d(x[0], y[0], z[0], x[1], y[1], z[1], x[2], y[2], z[2]) *
         cv::Matx33d::diag(lengths);
}

cv::Vec3d level(double azimuth) { return {std::cos(azimuth), std::sin(azimuth), 0}; }

}  // namespace

cv::Vec3d Grower::jitter(double deviation) {
  return {random_->normal(deviation), random_->normal(deviation), random_->normal(deviation)};
}

cv::Vec3d Grower::vary(const cv::Vec3d& colour) {
  const double yellow = random_->normal(0.07);
  return colour.mul({1 + yellow, 1, 1 - yellow}) * random_->uniform(0.82, 1.15);
}

void Grower::add_tube(const cv::Vec3d& from, const cv::Vec3d& to, double radius_mm,
                      const cv::Vec3d& colour, Surface surface) {
  // Tubes run on a little, which closes the gap at a bend.
  const cv::Vec3d lengths(cv::norm(to - from) + radius_mm / 2, radius_mm, radius_mm);
  parts_.push_back({&tube_mesh(surface), axes_along(to - from, jitter(1), lengths), from, colour});
}

void Grower::lay_gutter() {
  constexpr double kPieceMm = 200;
  const double y = towards_plants(side_) * kRailToStemsMm;
  for (int piece = 0; piece * kPieceMm < length_mm_; ++piece) {
    add_tube({piece * kPieceMm, y, kGutterHeightMm}, {(piece + 1) * kPieceMm, y, kGutterHeightMm},
             90, kWhitePlastic, Surface::kPlastic);
  }
}

void Grower::grow_plant(double x_mm, const Genotype& genotype) {
  const double lean = random_->normal(0.04);
  const double y = towards_plants(side_) * kRailToStemsMm + random_->uniform(-45, 45);
  const auto string_at = [&](double z) { return cv::Vec3d(x_mm + lean * (z - 2000), y, z); };
  const double stripped_to_mm = random_->uniform(950, 1450);
  const double phase = random_->uniform(0, 2 * CV_PI);
  const cv::Vec3d colour = vary(kStemGreen);

  cv::Vec3d node = string_at(kGutterHeightMm);
  for (int n = random_->index(4); node[2] < kWireHeightMm; ++n) {
    const double z = node[2] + kNodeSpacingMm * random_->uniform(0.75, 1.25);
    const cv::Vec3d next = string_at(z) + 11 * level(phase + z / 90) + jitter(2);
    add_tube(node, next, 8 - 3 * z / kWireHeightMm, colour);
    add_tube(string_at(node[2]), string_at(next[2]), 1.1, kWhitePlastic, Surface::kPlastic);
    node = next;
    if (n % 4 != 0 && z > stripped_to_mm) grow_leaf(node);
    if (n % 4 == 0 && z > kLowestTrussMm) grow_truss(node, genotype);
  }
}

void Grower::grow_leaf(cv::Vec3d from) {
  constexpr int kSegments = 6;
  const cv::Vec3d outwards = level(random_->uniform(0, 2 * CV_PI));
  const cv::Vec3d sideways = kUp.cross(outwards);
  const double size = random_->uniform(0.8, 1.15);
  const cv::Vec3d colour = vary(kLeafGreen);
  const auto add_leaflet = [&](const cv::Vec3d& way, double length_mm) {
    const cv::Vec3d along = way - 0.6 * kUp + jitter(0.25);
    const cv::Vec3d facing = 0.6 * kUp + outwards + jitter(0.5);
    const double length = size * length_mm * random_->uniform(0.8, 1.2);
    parts_.push_back({&leaflet_mesh(*random_), axes_along(along, facing, cv::Vec3d::all(length)),
                      from, (colour + vary(colour)) / 2});
    parts_.back().leaflet = true;
  };

  // Trolleys keep the aisle clear, so leaves reach less far across the row than along it.
  cv::Vec3d way = outwards.mul({1, 0.6, 1}) + random_->uniform(-0.1, 0.6) * kUp;
  for (int segment = 0; segment < kSegments; ++segment) {
    const cv::Vec3d to = from + size * 52 * cv::normalize(way);
    add_tube(from, to, 3.6 - 0.45 * segment, kStemGreen);
    from = to;
    way += jitter(0.08) - 0.33 * kUp;
    if (segment == 0) continue;
    for (const double side : {-1, 1}) add_leaflet(side * sideways, segment % 2 == 1 ? 115 : 60);
  }
  add_leaflet(cv::normalize(way), 125);
}

void Grower::grow_truss(cv::Vec3d from, const Genotype& genotype) {
  // Most trusses are turned towards an aisle.
  const Side aisle = single_row_ && random_->chance(0.5) ? opposite(side_) : side_;
  const cv::Vec3d outwards = level(-towards_plants(aisle) * CV_PI / 2 + random_->normal(1.2));
  const cv::Vec3d sideways = kUp.cross(outwards);
  const double growth = std::clamp((kWireHeightMm + 300 - from[2]) / 1700, 0.3, 1.0);
  const double ripeness = 0.9 + (genotype.turning_height_mm - from[2] + random_->normal(80)) / 500;
  const int count = std::max(cvRound(genotype.fruit_per_truss + random_->normal(1)), 1);

  cv::Vec3d way = outwards + 0.5 * kUp;
  const auto extend = [&](double length_mm) {
    const cv::Vec3d to = from + length_mm * cv::normalize(way);
    add_tube(from, to, 3, kStemGreen);
    from = to;
    way += jitter(0.1) - 0.7 * kUp;
  };
  extend(random_->uniform(20, 40));
  extend(25);
  // The first fruit of a truss are the largest and ripen first.
  for (int i = 0; i < count; ++i) {
    const double place = static_cast<double>(i) / count;
    const double diameter_mm =
        genotype.diameter_mm * growth * (1.06 - 0.2 * place) * std::exp(random_->normal(0.06));
    extend(0.45 * diameter_mm);
    hang_fruit(from, (i % 2 == 0 ? 1 : -1) * sideways + 0.3 * outwards - 0.7 * kUp, diameter_mm,
               std::clamp(ripeness - 0.7 * place + random_->normal(0.1), 0.0, 1.0),
               genotype.elongation * std::exp(random_->normal(0.04)));
  }
}

void Grower::hang_fruit(const cv::Vec3d& from, cv::Vec3d way, double diameter_mm, double ripeness,
                        double elongation) {
  const double radius = diameter_mm / 2;
  for (int attempt = 0; attempt < 12; ++attempt) {
    way = cv::normalize(way + jitter(0.25) - 0.1 * kUp);
    const cv::Vec3d centre = from + (radius + 16 + attempt) * way;
    if (!has_room(centre, diameter_mm)) continue;

    const int id = static_cast<int>(fruit_->size()) + 1;
    fruit_->push_back({.id = id,
                       .side = side_,
                       .centre_mm = centre,
                       .diameter_mm = diameter_mm,
                       .ripeness = ripeness});
    const double width = radius / std::cbrt(elongation);
    const double oval = std::exp(random_->normal(0.025));
    const cv::Vec3d top = 0.6 * kUp - way;
    const cv::Matx33d axes =
        axes_along(top.cross(jitter(1)), top, {width * oval, width / oval, width * elongation});
    parts_.push_back({&fruit_mesh(*random_), axes, centre,
                      (cv::Vec3d::all(255) + vary(cv::Vec3d::all(255))) / 2, id,
                      static_cast<float>(ripeness)});
    parts_.push_back({&calyx_mesh(*random_), axes, centre, vary(kLeafGreen)});
    const cv::Vec3d knuckle = centre + axes * (1.3 * kUp);
    add_tube(centre + axes * (0.8 * kUp), knuckle, 2.4, kStemGreen);
    add_tube(knuckle, from, 2.2, kStemGreen);
    return;
  }
}

bool Grower::has_room(const cv::Vec3d& centre, double diameter_mm) const {
  constexpr std::size_t kWithinReach = 400;  // More than the fruit of the last three plants.
  const auto neighbours = std::span(*fruit_).last(std::min(fruit_->size() - first_, kWithinReach));
  return centre[0] >= 0 && centre[0] < length_mm_ &&
         std::ranges::all_of(
             neighbours,
             [&](const TrueFruit& other) {
               return cv::norm(centre - cv::Vec3d(other.centre_mm)) >=
                      (diameter_mm + other.diameter_mm) / 2;
             });
}

}  // namespace lyco::sim
