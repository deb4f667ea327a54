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

/// x and y in pixels with centres at whole numbers, and z the nearness; 0 where it is too near.
cv::Point3f to_image(const Intrinsics& intrinsics, const cv::Vec3f& point) {
  if (point[2] < kNearestMm) return {};
  const cv::Point2d pixel = intrinsics.project(cv::Vec3d(point));
  return cv::Point3d(pixel.x - 0.5, pixel.y - 0.5, 1 / point[2]);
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

bool may_show(const View& view, const cv::Vec3f& centre, double radius) {
  const Intrinsics& lens = view.intrinsics;
  const auto inside = [&](double across, double half_angle) {
    return std::abs(across) < centre[2] * half_angle + radius * (1 + half_angle);
  };
  return inside(centre[0], std::max(lens.cx + 1, view.nearness.cols - lens.cx) / lens.fx) &&
         inside(centre[1], std::max(lens.cy + 1, view.nearness.rows - lens.cy) / lens.fy);
}

/// A fruit that has been drawn, and may yet be hidden.
struct Silhouette {
  int fruit = 0;
  cv::Range facets;
  cv::Rect bounds;
  double area = 0;
};

void draw_face(View& view, const std::vector<Part>& parts, const cv::Affine3d& row_from_camera,
               std::vector<Silhouette>& silhouettes) {
  const cv::Affine3f camera_from_row = row_from_camera.inv(cv::DECOMP_LU);
  const cv::Matx33f rotation = camera_from_row.rotation();
  const auto from = [&](double offset_mm) {
    return std::ranges::lower_bound(parts, row_from_camera.translation()[0] + offset_mm, {},
                                    [](const Part& part) { return part.origin_mm[0]; });
  };
  std::vector<cv::Point3f> points;
  for (const Part& part : std::ranges::subrange(from(-kFarthestMm), from(kFarthestMm))) {
    const cv::Vec3f origin = camera_from_row * part.origin_mm;
    if (!may_show(view, origin, 1.2 * cv::norm(part.axes))) continue;
    const cv::Matx33f axes = rotation * part.axes;
    view.parts.push_back({&part, axes, origin});
    points.clear();
    for (const Vertex& vertex : part.mesh->vertices) {
      points.push_back(to_image(view.intrinsics, axes * vertex.position + origin));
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

View look(const Greenhouse& greenhouse, const Camera& camera, const Exposure& exposure) {
  const cv::Size size = image_size_of(camera);
  View view{.intrinsics = lens_of(camera).value_or(Intrinsics()),
            .facet_at = cv::Mat_<int>(size, -1),
            .nearness = cv::Mat_<float>(size, 0.0F)};
  std::vector<Silhouette> silhouettes;
  draw_face(view, greenhouse.parts(exposure.row, exposure.side), exposure.row_from_camera,
            silhouettes);
  const cv::Vec3d from_other_rail(0, -towards_plants(exposure.side) * kRailToRailMm, 0);
  draw_face(view, greenhouse.parts(exposure.row, opposite(exposure.side)),
            exposure.row_from_camera.translate(from_other_rail), silhouettes);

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
