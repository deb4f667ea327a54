#include "lyco/simulate/view.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <ranges>
#include <span>

namespace lyco::sim {
namespace {

/// Nothing is drawn that lies nearer to the camera, or farther along the row.
constexpr float kNearestMm = 60;
constexpr double kFarthestMm = 3000;

/// The camera and the moment of a picture.
struct Shot {
  const Lens* lens = nullptr;
  const Exposure* exposure = nullptr;
  double readout_s = 0;
  double wind_mm = 0;
};

/// x and y in pixels with centres at whole numbers, and z the nearness; 0 where it is too near.
cv::Point3f to_image(const Shot& shot, const cv::Vec3f& point) {
  if (point[2] < kNearestMm) return {};
  cv::Point2d pixel = shot.lens->project(cv::Vec3d(point));
  if (shot.readout_s > 0) {
    const double delay_s =
        shot.readout_s * std::clamp(pixel.y / shot.lens->size().height - 0.5, -0.6, 0.6);
    pixel = shot.lens->project(cv::Vec3d(point) + delay_s * drift_of(point, *shot.exposure));
  }
  return cv::Point3d(pixel.x - 0.5, pixel.y - 0.5, 1 / point[2]);
}

/// Where the wind has taken a point of a plant. Plants are held at the gutter, and neighbours swing
/// out of step.
cv::Vec3f swayed(const cv::Vec3f& point_mm, const Shot& shot) {
  if (shot.wind_mm == 0) return point_mm;
  const auto wave = [&](double hertz, double length_mm) {
    return std::sin(
        2 * CV_PI *
        (hertz * shot.exposure->time_s + (point_mm[0] + 0.3 * point_mm[2]) / length_mm));
  };
  const double reach_mm = shot.wind_mm * std::clamp((point_mm[2] - 500.0) / 450, 0.0, 1.0);
  const double along = 0.7 * wave(0.55, 1300) + 0.3 * wave(1.3, -570);
  const double across = 0.7 * wave(0.43, -1100) + 0.3 * wave(1.1, 690);
  return point_mm + cv::Vec3f(cv::Vec3d(along, across, 0.15 * along * across) * reach_mm);
}

/// The first pixel at or after `coordinate`, from 0 to `limit`.
int first_pixel(float coordinate, int limit) {
  return cvCeil(std::clamp(coordinate, 0.0F, static_cast<float>(limit)));
}

/// Gives the triangle's pixels to the next facet, where it is nearest. Returns whether it got any.
bool fill(View& view, cv::Point3f a, cv::Point3f b, cv::Point3f c) {
  if (a.y > b.y) std::swap(a, b);
  if (b.y > c.y) std::swap(b, c);
  if (a.y > b.y) std::swap(a, b);
  const cv::Size size = view.nearness.size();
  const int top = first_pixel(a.y, size.height);
  const int bottom = first_pixel(c.y, size.height);
  if (top == bottom || first_pixel(std::min({a.x, b.x, c.x}), size.width) ==
                           first_pixel(std::max({a.x, b.x, c.x}), size.width)) {
    return false;
  }
  const cv::Point3f normal = (b - a).cross(c - a);
  const cv::Point2f slope(-normal.x / normal.z, -normal.y / normal.z);
  const float long_edge = (c.x - a.x) / (c.y - a.y);
  const float upper_edge = (b.x - a.x) / (b.y - a.y);
  const float lower_edge = (c.x - b.x) / (c.y - b.y);
  const int facet = static_cast<int>(view.facets.size());
  int shown = 0;
  for (int y = top; y < bottom; ++y) {
    const auto row = static_cast<float>(y);
    const float one = a.x + long_edge * (row - a.y);
    const float other = row < b.y ? a.x + upper_edge * (row - a.y) : b.x + lower_edge * (row - b.y);
    const int right = first_pixel(std::max(one, other), size.width);
    const float at_zero = a.z + slope.y * (row - a.y) - slope.x * a.x;
    float* nearness = view.nearness[y];
    int* facet_at = view.facet_at[y];
    for (int x = first_pixel(std::min(one, other), size.width); x < right; ++x) {
      const float here = at_zero + slope.x * static_cast<float>(x);
      const int wins = -static_cast<int>(here > nearness[x]);  // All bits or none, to vectorise.
      facet_at[x] = (facet & wins) | (facet_at[x] & ~wins);
      nearness[x] = std::max(nearness[x], here);
      shown |= wins;
    }
  }
  return shown != 0;
}

/// Draws the view's last part. Returns the area of its triangles that face the camera.
double draw(View& view, const std::vector<cv::Point3f>& points) {
  const Mesh& mesh = *view.parts.back().part->mesh;
  double area = 0;
  for (int triangle = 0; const auto& [i, j, k] : mesh.triangles) {
    const Facet facet{static_cast<int>(view.parts.size()) - 1,
                      triangle++,
                      {cv::Point2f(points[i].x, points[i].y), cv::Point2f(points[j].x, points[j].y),
                       cv::Point2f(points[k].x, points[k].y)}};
    const auto& [a, b, c] = facet.corners;
    const double facing = (c - a).cross(b - a) / 2;
    if ((mesh.solid ? facing : std::abs(facing)) < 1e-3) continue;
    if (points[i].z == 0 || points[j].z == 0 || points[k].z == 0) continue;
    area += facing;
    if (fill(view, points[i], points[j], points[k])) view.facets.push_back(facet);
  }
  return area;
}

bool may_show(const Shot& shot, const cv::Vec3f& centre, double radius) {
  const auto inside = [&](double across, double slope) {
    return std::abs(across) < centre[2] * slope + radius * (1 + slope);
  };
  const cv::Point2d reach = shot.lens->reach() * (shot.readout_s > 0 ? 1.1 : 1);
  return inside(centre[0], reach.x) && inside(centre[1], reach.y);
}

/// A fruit that has been drawn, and may yet be hidden.
struct Silhouette {
  int fruit = 0;
  cv::Range facets;
  cv::Rect bounds;
  double area = 0;
};

void draw_face(View& view, const Shot& shot, const std::vector<Part>& parts,
               const cv::Affine3d& row_from_camera, std::vector<Silhouette>& silhouettes) {
  const cv::Affine3f camera_from_row = row_from_camera.inv(cv::DECOMP_LU);
  const cv::Matx33f rotation = camera_from_row.rotation();
  const auto from = [&](double offset_mm) {
    return std::ranges::lower_bound(parts, row_from_camera.translation()[0] + offset_mm, {},
                                    [](const Part& part) { return part.origin_mm[0]; });
  };
  std::vector<cv::Point3f> points;
  for (const Part& part : std::ranges::subrange(from(-kFarthestMm), from(kFarthestMm))) {
    const cv::Vec3f origin = camera_from_row * swayed(part.origin_mm, shot);
    if (!may_show(shot, origin, 1.2 * cv::norm(part.axes))) continue;
    const cv::Matx33f axes = rotation * part.axes;
    view.parts.push_back({&part, axes, origin});
    points.clear();
    for (const Vertex& vertex : part.mesh->vertices) {
      points.push_back(to_image(shot, axes * vertex.position + origin));
    }
    const int first = static_cast<int>(view.facets.size());
    const double area = draw(view, points);
    const cv::Range facets(first, static_cast<int>(view.facets.size()));
    if (part.fruit == 0 || facets.empty()) continue;
    std::vector<cv::Point2f> outline;
    outline.reserve(points.size());
    for (const cv::Point3f& point : points) outline.emplace_back(point.x, point.y);
    const cv::Rect image({}, view.nearness.size());
    silhouettes.push_back({part.fruit, facets, cv::boundingRect(outline) & image, area});
  }
}

}  // namespace

View look(const Greenhouse& greenhouse, const Lens& lens, const Exposure& exposure,
          double readout_s) {
  const cv::Size size = lens.size();
  View view{.intrinsics = lens.intrinsics(),
            .facet_at = cv::Mat_<int>(size, -1),
            .nearness = cv::Mat_<float>(size, 0.0F),
            .row_from_camera = exposure.row_from_camera};
  const Shot shot{&lens, &exposure, readout_s, greenhouse.options.wind_mm};
  std::vector<Silhouette> silhouettes;
  const cv::Vec3d from_next_rail(
      0, -towards_plants(exposure.side) * greenhouse.options.rail_to_rail_mm(), 0);
  const cv::Affine3d beyond = exposure.row_from_camera.translate(from_next_rail);
  for (const auto* parts : {&greenhouse.faces, &greenhouse.sheets}) {
    draw_face(view, shot, (*parts)[face_index(exposure.row, exposure.side)],
              exposure.row_from_camera, silhouettes);
    draw_face(view, shot, (*parts)[face_index(exposure.row, opposite(exposure.side))], beyond,
              silhouettes);
  }
  // Of the row across the next aisle, only the markers are drawn.
  const int next_row = exposure.row + towards_plants(exposure.side);
  if (next_row >= 1 && next_row <= greenhouse.options.rows) {
    draw_face(view, shot, greenhouse.sheets[face_index(next_row, exposure.side)], beyond,
              silhouettes);
  }

  cv::Mat patch;
  for (const auto& [fruit, facets, bounds, area] : silhouettes) {
    cv::inRange(view.facet_at(bounds), facets.start, facets.end - 1, patch);
    Mask mask = Mask::from_patch(size, patch, bounds.tl());
    const double share = std::min(static_cast<double>(mask.area()) / area, 1.0);
    if (!mask.empty()) view.masks.push_back({fruit, std::move(mask), share});
  }
  return view;
}

cv::Mat_<float> coarse_nearness(const View& view) {
  cv::Mat_<float> coarse;
  cv::resize(view.nearness, coarse, view.nearness.size() / 2, 0, 0, cv::INTER_NEAREST);
  return coarse;
}

cv::Mat hidden_from(const cv::Mat_<float>& nearness, cv::Point2d parallax) {
  // Surfaces less than this much nearer do not hide, or a slope would hide itself.
  constexpr float kMargin = 1.03F;
  const cv::Point2f shift = parallax;
  const cv::Rect image({}, nearness.size());
  cv::Mat_<float> nearest(nearness.size(), 0.0F);
  cv::Mat_<int> moved_to(nearness.size());
  for (int y = 0; y < nearness.rows; ++y) {
    for (int x = 0; x < nearness.cols; ++x) {
      const float here = nearness(y, x);
      const cv::Point moved(x + static_cast<int>(shift.x * here),
                            y + static_cast<int>(shift.y * here));
      moved_to(y, x) = image.contains(moved) ? moved.y * image.width + moved.x : -1;
    }
  }
  const std::span<const int> targets(moved_to[0], image.area());
  const float* own = nearness[0];
  float* best = nearest[0];
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (targets[i] >= 0) best[targets[i]] = std::max(best[targets[i]], own[i]);
  }
  cv::Mat_<uchar> hidden(nearness.size());
  for (uchar* pixel = hidden[0]; const int target : targets) {
    *pixel++ = target >= 0 && best[target] > kMargin * *own ? 255 : 0;
    ++own;
  }
  return hidden;
}

}  // namespace lyco::sim
