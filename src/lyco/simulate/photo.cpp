#include "lyco/simulate/photo.h"

#include <opencv2/imgproc.hpp>

#include "lyco/simulate/daylight.h"
#include "lyco/simulate/material.h"
#include "lyco/simulate/noise.h"

namespace lyco::sim {
namespace {

constexpr float kFlashAboveMm = 45;
/// The distance for which the exposure is set.
constexpr float kExposedAtMm = 520;

/// What is worked out at a facet's corners, and interpolated between them.
using Shade = cv::Vec<float, 8>;
/// After R, G and B come the reflection's brightness, the surface's tilt away from it, and the
/// place in the texture.
enum Channel : std::uint8_t { kGloss = 3, kTiltX, kTiltY, kU, kV };

Shade shade_in_flash(const PlacedPart& placed, const Vertex& vertex, const Material& material) {
  const cv::Vec3f point = placed.axes * vertex.position + placed.origin_mm;
  const cv::Vec3f to_flash = cv::Vec3f(0, -kFlashAboveMm, 0) - point;
  const float distance = std::sqrt(to_flash.dot(to_flash));
  const cv::Vec3f light = to_flash / distance;
  // No part is stretched enough across its normals to need the inverse transpose.
  const cv::Vec3f normal = cv::normalize(placed.axes * vertex.normal);
  // Light falls with the square of the distance, and pixel values go with its root. A flash is no
  // point, so what is very near is less bright than that.
  const float reach = 1.25F * kExposedAtMm / (distance + 0.25F * kExposedAtMm);
  const cv::Vec3f colour = colour_at(*placed.part, vertex) *
                           (reach * std::sqrt(0.1F + 0.9F * std::abs(normal.dot(light))));
  const cv::Vec3f tilt = normal.cross(light) * std::sqrt(material.sharpness);
  const cv::Vec2f texel = vertex.texture * (kTextureSide - 1);
  return {colour[0], colour[1], colour[2], material.gloss * reach,
          tilt[0],   tilt[1],   texel[0],  texel[1]};
}

Shade shade_in_sun(const View& view, const PlacedPart& placed, const Vertex& vertex,
                   const Material& material) {
  const cv::Matx33f rotation = view.row_from_camera.rotation();
  const cv::Vec3f point = placed.axes * vertex.position + placed.origin_mm;
  const cv::Vec3f to_camera = rotation * cv::normalize(-point);
  cv::Vec3f normal = rotation * cv::normalize(placed.axes * vertex.normal);
  if (!placed.part->mesh->solid && normal.dot(to_camera) < 0) normal = -normal;
  const auto [brightness, sunlit] = shade_by_day(view.row_from_camera * point, normal);
  const cv::Vec3f colour = colour_at(*placed.part, vertex) * brightness;
  const cv::Vec3f tilt =
      rotation.t() * (normal - cv::normalize(to_camera + kToSun)) * std::sqrt(material.sharpness);
  const cv::Vec2f texel = vertex.texture * (kTextureSide - 1);
  return {colour[0], colour[1], colour[2], material.gloss * (0.4F + 0.9F * sunlit),
          tilt[0],   tilt[1],   texel[0],  texel[1]};
}

/// A facet's shade as a plane over the image.
struct ShadePlane {
  Shade at_corner;
  Shade per_x;
  Shade per_y;
  cv::Point2f corner;
  const float* texture = nullptr;
};

ShadePlane shade_facet(const View& view, const Facet& facet, bool day) {
  const PlacedPart& placed = view.parts[facet.part];
  const Mesh& mesh = *placed.part->mesh;
  const Material& material = material_of(mesh.surface);
  const auto& [i, j, k] = mesh.triangles[facet.triangle];
  const auto shade = [&](int vertex) {
    return day ? shade_in_sun(view, placed, mesh.vertices[vertex], material)
               : shade_in_flash(placed, mesh.vertices[vertex], material);
  };
  const Shade first = shade(i);
  const Shade to_second = shade(j) - first;
  const Shade to_third = shade(k) - first;
  const cv::Point2f b = facet.corners[1] - facet.corners[0];
  const cv::Point2f c = facet.corners[2] - facet.corners[0];
  const auto scale = static_cast<float>(1 / b.cross(c));
  return {first, (to_second * c.y - to_third * b.y) * scale,
          (to_third * b.x - to_second * c.x) * scale, facet.corners[0], material.texture[0]};
}

cv::Vec4f shade_pixel(const Shade& shade, const float* texture, float light) {
  const auto texel = [&](Channel axis) {
    return static_cast<int>(shade[axis]) & (kTextureSide - 1);
  };
  const float glint =
      shade[kGloss] / (1 + shade[kTiltX] * shade[kTiltX] + shade[kTiltY] * shade[kTiltY]);
  return (cv::Vec4f(shade[0], shade[1], shade[2], shade[3]) + cv::Vec4f::all(glint)) *
         (light * texture[texel(kV) * kTextureSide + texel(kU)]);
}

/// The share of the light that reaches each pixel: less in the flash's shadows, and deep between
/// things.
cv::Mat_<float> lighting(const View& view, bool day, Random& random) {
  const cv::Mat_<float> nearness = coarse_nearness(view);
  const cv::Mat_<uchar> shadow =
      day ? cv::Mat(nearness.size(), CV_8U, cv::Scalar(0))
          : hidden_from(nearness, {0, view.intrinsics.fy / 2 * kFlashAboveMm});
  const auto flash = day ? 1 : static_cast<float>(random.uniform(0.92, 1.08));
  cv::Mat_<float> around;
  cv::blur(nearness, around, {15, 15});
  cv::Mat_<float> light(nearness.size());
  for (int i = 0, count = light.size().area(); i < count; ++i) {
    const float sunk = std::clamp((around[0][i] - nearness[0][i]) * 2 * kExposedAtMm, 0.0F, 0.2F);
    light[0][i] = flash * ((shadow[0][i] != 0 ? 0.58F : 1) - sunk);
  }
  cv::GaussianBlur(light, light, {5, 5}, 0);
  cv::resize(light, light, view.nearness.size(), 0, 0, cv::INTER_LINEAR);
  return light;
}

/// It is night where there is no `backdrop`.
cv::Mat paint(const View& view, const cv::Mat_<float>& light, const cv::Mat& backdrop) {
  const bool day = !backdrop.empty();
  const cv::Vec4f night(13, 18, 14);
  std::vector<int> plane_of(view.facets.size(), -1);
  std::vector<ShadePlane> planes;
  cv::Mat image(view.nearness.size(), CV_8UC4);  // A fourth channel suits the processor.
  cv::Mat_<cv::Vec4f> row(1, image.cols);
  for (int y = 0; y < image.rows; ++y) {
    const int* facet_at = view.facet_at[y];
    const float* lit = light[y];
    if (day) backdrop.row(y).convertTo(row, CV_32F);
    cv::Vec4f* pixels = row[0];
    for (int x = 0, width = image.cols; x < width;) {
      const int facet = facet_at[x];
      if (facet < 0) {
        if (!day) pixels[x] = night;
        ++x;
        continue;
      }
      if (plane_of[facet] < 0) {
        plane_of[facet] = static_cast<int>(planes.size());
        planes.push_back(shade_facet(view, view.facets[facet], day));
      }
      const ShadePlane plane = planes[plane_of[facet]];
      const cv::Point2f offset = cv::Point2f(cv::Point(x, y)) - plane.corner;
      Shade shade = plane.at_corner + plane.per_x * offset.x + plane.per_y * offset.y;
      for (; x < width && facet_at[x] == facet; ++x, shade += plane.per_x) {
        pixels[x] = shade_pixel(shade, plane.texture, lit[x]);
      }
    }
    row.convertTo(image.row(y), CV_8U);
  }
  cv::cvtColor(image, image, cv::COLOR_RGBA2RGB);
  return image;
}

/// Motion blur, as the mean of copies that lie about a pixel apart.
void smear(cv::Mat& image, cv::Point2d way_px) {
  const int copies = std::min(cvRound(cv::norm(way_px)), 64);
  if (copies < 2) return;
  const int border = cvCeil(cv::norm(way_px) / 2);
  cv::Mat padded;
  cv::copyMakeBorder(image, padded, border, border, border, border, cv::BORDER_REPLICATE);
  padded.convertTo(padded, CV_16U);
  cv::Mat sum(image.size(), CV_16UC3, cv::Scalar::all(0));
  for (int i = 0; i < copies; ++i) {
    const cv::Point shift = way_px * ((i + 0.5) / copies - 0.5);
    sum += padded({shift + cv::Point(border, border), image.size()});
  }
  sum.convertTo(image, CV_8U, 1.0 / copies);
}

/// Drawing noise afresh would take longer than the picture, so it is cut from one sheet.
void add_sensor_noise(cv::Mat& image, Random& random) {
  constexpr int kTile = 256;
  static const cv::Mat kSheet = [] {
    Random fixed{0};
    const cv::Size size(3 * kTile, 3 * kTile);
    const cv::Mat_<float> grain = 2.5 * smooth_noise(size, 1.5, fixed);
    std::vector<cv::Mat> channels(3);
    for (cv::Mat& channel : channels) {
      cv::Mat(grain + 1.5 * smooth_noise(size, 3, fixed)).convertTo(channel, CV_8U, 1, 128);
    }
    cv::Mat sheet;
    cv::merge(channels, sheet);
    return sheet;
  }();
  for (int y = 0; y < image.rows; y += kTile) {
    for (int x = 0; x < image.cols; x += kTile) {
      cv::Mat tile = image(cv::Rect(x, y, kTile, kTile) & cv::Rect({}, image.size()));
      const cv::Point from{random.index(kSheet.cols - kTile), random.index(kSheet.rows - kTile)};
      cv::addWeighted(tile, 1, kSheet({from, tile.size()}), 1, -128, tile);
    }
  }
}

}  // namespace

cv::Mat photograph(const View& view, const Lens& lens, const Light& light, Random& random) {
  const cv::Mat backdrop = light.day ? day_backdrop(view, lens) : cv::Mat();
  cv::Mat image;
  cv::GaussianBlur(paint(view, lighting(view, light.day, random), backdrop), image, {3, 3}, 0);
  smear(image, light.smear_px);
  add_sensor_noise(image, random);
  return image;
}

}  // namespace lyco::sim
