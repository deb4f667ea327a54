#include "lyco/train/data/clutter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "lyco/train/data/paste.h"
#include "lyco/train/data/stages.h"

namespace lyco {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
constexpr int kFractionBits = 4;

cv::Point2d towards(double angle) { return {std::cos(angle), std::sin(angle)}; }

/// A closed curve whose `radius` is given for each angle, squeezed by `aspect` and turned at
/// random.
Polygon round_outline(cv::Point2d centre, double aspect, int corners,
                      const std::function<double(double)>& radius, Random& random) {
  const cv::Point2d along = towards(random.uniform(0, kTurn));
  const cv::Point2d across(-along.y, along.x);
  Polygon outline;
  for (int i = 0; i < corners; ++i) {
    const double angle = kTurn * i / corners;
    const cv::Point2d point = radius(angle) * towards(angle);
    outline.push_back(centre + point.x * along + aspect * point.y * across);
  }
  return outline;
}

Polygon oval(cv::Point2d centre, double radius, double aspect, int corners, Random& random) {
  return round_outline(centre, aspect, corners, [=](double /*angle*/) { return radius; }, random);
}

/// A calyx, or a flower.
Polygon star(cv::Point2d centre, double radius, double aspect, Random& random) {
  const double waist = random.uniform(0.15, 0.35);
  const double shoulder = random.uniform(0.3, 0.75);
  // Each sepal has four corners: a notch, a shoulder, its tip and its other shoulder.
  int corner = 0;
  const auto reach = [&](double /*angle*/) {
    const std::array shares{waist, shoulder, random.uniform(0.75, 1), shoulder};
    return radius * shares.at(corner++ % shares.size());
  };
  return round_outline(centre, aspect, 4 * (5 + random.index(2)), reach, random);
}

Polygon leaf(cv::Point2d centre, double radius, Random& random) {
  const int lobes = 5 + random.index(9);
  const double depth = random.uniform(0, 0.25);
  const auto reach = [=](double angle) {
    return radius * (1 - 0.3 * std::abs(std::sin(angle))) *
           (1 - depth * std::abs(std::sin(lobes * angle / 2)));
  };
  return round_outline(centre, random.uniform(0.45, 0.9), 64, reach, random);
}

/// A bent band through `centre`.
Polygon band(cv::Point2d centre, double length, double width, Random& random) {
  constexpr int kSteps = 6;
  const cv::Point2d along = towards(random.uniform(0, kTurn));
  const cv::Point2d across(-along.y, along.x);
  const double bend = random.normal(0.15);
  Polygon outline;
  for (const double side : {1, -1}) {
    for (int i = -kSteps; i <= kSteps; ++i) {
      const double place = side * i / kSteps;
      outline.push_back(centre + length / 2 * (place * along + bend * place * place * across) +
                        side * width / 2 * across);
    }
  }
  return outline;
}

/// How a shape is filled.
struct Paint {
  cv::Vec3d colour;  ///< Its mean.
  double grain = 0;  ///< The strength of the texture, from 0 to 1.
  double slope = 0;  ///< How much lighter one side is than the other.
  double blur = 0;   ///< Of the edge, in pixels.
};

cv::Mat fill(cv::Size size, const Paint& paint, const cv::Mat& texture, Random& random) {
  cv::Mat_<cv::Vec3b> corners(2, 2);
  for (cv::Vec3b& corner : corners) corner = paint.colour * (1 + random.normal(paint.slope));
  cv::Mat pixels;
  cv::resize(corners, pixels, size);
  if (paint.grain == 0) return pixels;

  const cv::Size part(std::min(size.width, texture.cols), std::min(size.height, texture.rows));
  const cv::Point corner(random.index(texture.cols - part.width + 1),
                         random.index(texture.rows - part.height + 1));
  const cv::Mat sample = texture({corner, part});
  cv::Mat grain;
  cv::resize(sample, grain, size);
  pixels -= paint.grain * cv::mean(sample);
  cv::scaleAdd(grain, paint.grain, pixels, pixels);
  return pixels;
}

void draw_shape(Example& crop, const Polygon& outline, const Paint& paint, const cv::Mat& texture,
                Random& random) {
  const Box box = bounding_box({&outline, 1});
  const int rim = 1 + cvCeil(2 * paint.blur);
  const cv::Rect place = cv::Rect(cvFloor(box.x) - rim, cvFloor(box.y) - rim,
                                  cvCeil(box.width) + 2 * rim, cvCeil(box.height) + 2 * rim) &
                         cv::Rect({}, crop.image.size());
  if (place.empty()) return;
  std::vector<cv::Point> corners;
  for (const cv::Point2d& point : outline)
    corners.emplace_back((point - cv::Point2d(place.tl())) * (1 << kFractionBits));
  cv::Mat opacity = cv::Mat::zeros(place.size(), CV_8U);
  cv::fillPoly(opacity, corners, 255, cv::LINE_AA, kFractionBits);
  if (paint.blur > 0.5) cv::GaussianBlur(opacity, opacity, {}, paint.blur);
  cover(crop, fill(place.size(), paint, texture, random), opacity, place.tl());
}

/// Man-made things are mostly pale, and at times just the colour of a tomato or of skin.
cv::Vec3d any_colour(Random& random) {
  const double value = random.uniform(20, 255);
  const double kind = random.uniform(0, 1);
  if (kind < 0.3) return value * draw_fruit_colour(random);
  if (kind < 0.45)
    return value * cv::Vec3d{1, random.uniform(0.65, 0.85), random.uniform(0.5, 0.7)};
  const double least = random.chance(0.5) ? 0.8 : 0;
  return value *
         cv::Vec3d{random.uniform(least, 1), random.uniform(least, 1), random.uniform(least, 1)};
}

Paint any_paint(Random& random) {
  return {.colour = any_colour(random),
          .grain = random.chance(0.55) ? random.uniform(0.15, 0.9) : 0,
          .slope = random.uniform(0, 0.25),
          .blur = random.chance(0.25) ? random.uniform(0.5, 2) : 0};
}

/// Within `spread` times the box's sides of its centre.
cv::Point2d point_near(const Box& box, double spread, Random& random) {
  return box.centre() + cv::Point2d{box.width * random.uniform(-spread, spread),
                                    box.height * random.uniform(-spread, spread)};
}

/// A sign, a wheel, a face: a round thing with rings or marks on it.
void draw_marked_disc(Example& crop, cv::Point2d centre, double radius, const cv::Mat& texture,
                      Random& random) {
  const Polygon disc = oval(centre, radius, random.uniform(0.65, 1), 32, random);
  draw_shape(crop, disc, any_paint(random), texture, random);
  const Box box = bounding_box({&disc, 1});
  const double kind = random.uniform(0, 1);
  if (kind < 0.3) {
    const double share = random.uniform(0.4, 0.85);
    Polygon inner;
    for (const cv::Point2d& point : disc) inner.push_back(centre + share * (point - centre));
    draw_shape(crop, inner, any_paint(random), texture, random);
  } else if (kind < 0.7) {
    const Paint marks = any_paint(random);
    for (int left = 2 + random.index(4); left > 0; --left) {
      const cv::Point2d place = point_near(box, 0.3, random);
      const double size = radius * random.uniform(0.1, 0.35);
      draw_shape(crop, oval(place, size, 0.5, 3 + random.index(8), random), marks, texture, random);
    }
  }
}

void draw_print(Example& crop, cv::Point2d centre, double radius, const cv::Mat& texture,
                Random& random) {
  std::string text(1 + random.index(5), ' ');
  for (char& letter : text) letter = static_cast<char>('0' + random.index(75));
  cv::Mat opacity = cv::Mat::zeros(cvCeil(1.5 * radius), cvCeil(4 * radius), CV_8U);
  cv::putText(opacity, text, {1, cvRound(1.1 * radius)}, cv::FONT_HERSHEY_SIMPLEX, radius / 24, 255,
              1 + cvRound(radius / 8), cv::LINE_AA);
  cover(crop, fill(opacity.size(), any_paint(random), texture, random), opacity, centre);
}

void draw_thing(Example& crop, double radius, const cv::Mat& texture, Random& random) {
  const cv::Point2d centre = point_near(Box::of({{}, crop.image.size()}), 0.5, random);
  const double aspect = random.uniform(0.4, 1);
  const auto draw = [&](const Polygon& outline, const Paint& paint) {
    draw_shape(crop, outline, paint, texture, random);
  };
  const double kind = random.uniform(0, 1);
  if (kind < 0.1) {  // A hole, a lamp or a gap to the sky.
    const bool lit = random.chance(0.6);
    const Paint paint{.colour = any_colour(random) / 8 + cv::Vec3d::all(lit ? 225 : 0),
                      .blur = random.uniform(0, 0.15) * std::min(radius, 25.0)};
    draw(oval(centre, radius, std::sqrt(aspect), 32, random), paint);
  } else if (kind < 0.17) {  // A flower.
    const Paint paint{.colour = {240, random.uniform(190, 240), random.uniform(10, 110)},
                      .grain = 0.4,
                      .slope = 0.15};
    draw(star(centre, std::min(radius, 45.0), aspect, random), paint);
  } else if (kind < 0.37) {
    // A smaller one could not be told from a far fruit.
    draw_marked_disc(crop, centre, std::max(radius, 11.0), texture, random);
  } else if (kind < 0.45) {
    draw_print(crop, centre, std::min(radius, 60.0), texture, random);
  } else {
    const Paint paint = any_paint(random);
    const double width = radius * random.log_uniform(0.08, 1);
    if (kind < 0.65) {
      draw(band(centre, 4 * radius, width, random), paint);
    } else if (kind < 0.75) {
      draw(leaf(centre, 1.3 * radius, random), paint);
    } else {
      draw(oval(centre, 1.3 * radius, aspect, 3 + random.index(3), random), paint);
    }
  }
}

/// The near leaves and stems of a picture are its lighter parts, so those make a natural screen.
void draw_spray(Example& crop, const Box& place, const cv::Mat& texture, Random& random) {
  const int side = cvCeil(1.5 * place.long_side());
  const cv::Size size(side, side);
  const int part = std::min(cvCeil(side * random.log_uniform(0.5, 1.5)), texture.cols);
  const cv::Point corner{random.index(texture.cols - part + 1),
                         random.index(texture.rows - part + 1)};
  cv::Mat pixels;
  cv::resize(texture({corner, cv::Size(part, part)}), pixels, size);
  cv::Mat light;
  cv::extractChannel(pixels, light, 1);
  cv::blur(light, light, cv::Size(1 + side / 30, 1 + side / 30));
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(light, mean, deviation);
  const double gain = 255 / (0.2 * deviation[0] + 1);
  cv::Mat opacity;
  light.convertTo(opacity, CV_8U, gain,
                  -gain * (mean[0] + deviation[0] * random.uniform(-0.3, 0.5)));
  cv::Mat round = cv::Mat::zeros(size, CV_8U);
  cv::circle(round, size / 2, side / 2, 255, cv::FILLED, cv::LINE_AA);
  cover(crop, pixels, cv::min(opacity, round),
        point_near(place, 0.2, random) - cv::Point2d(side, side) / 2);
}

}  // namespace

void draw_foliage(Example& crop, const Box& place, const cv::Mat& texture, Random& random) {
  const double size = place.long_side();
  const double kind = random.uniform(0, 1);
  if (kind < 0.25) {
    draw_spray(crop, place, texture, random);
    return;
  }
  const cv::Vec3d green{random.uniform(0.45, 1), 1, random.uniform(0.3, 0.95)};
  const Paint paint{
      .colour = green * std::min(cv::mean(texture)[1] * random.uniform(0.6, 1.7), 220.0),
      .grain = random.uniform(0.3, 1),
      .slope = 0.15,
      .blur = random.chance(0.4) ? random.uniform(0, 0.035) * std::min(size, 150.0) : 0};
  Polygon outline;
  if (kind < 0.55) {
    const cv::Point2d centre = point_near(place, 0.35, random);
    const double width = size * random.log_uniform(0.08, 0.38);
    outline = band(centre, size * random.uniform(1.3, 3.5), width, random);
  } else if (kind < 0.82) {
    const cv::Point2d centre = point_near(place, 0.25, random);
    const double radius = size * random.uniform(0.4, 0.8);
    outline = star(centre, radius, random.uniform(0.7, 1), random);
  } else {
    const double radius = size * random.uniform(0.5, 1.1);
    const double distance = radius * random.uniform(0.6, 1.1);
    outline = leaf(place.centre() + distance * towards(random.uniform(0, kTurn)), radius, random);
  }
  draw_shape(crop, outline, paint, texture, random);
}

void draw_distractor(Example& crop, const cv::Mat& texture, Random& random) {
  draw_thing(crop, random.log_uniform(6, 50), texture, random);
}

Example draw_collage(cv::Size size, const cv::Mat& texture, Random& random) {
  Example collage{.image = fill(size, any_paint(random), texture, random)};
  // Large things first, and ever smaller ones on top.
  const int count = cvRound(random.log_uniform(4, 10 + size.area() / 2500.0));
  const double largest = std::max(size.width, size.height) / 2.5;
  for (int i = 0; i < count; ++i) {
    const double radius = largest / std::sqrt(1 + 2 * i) * random.log_uniform(0.3, 1.2);
    draw_thing(collage, std::max(radius, 4.0), texture, random);
  }
  return collage;
}

}  // namespace lyco
