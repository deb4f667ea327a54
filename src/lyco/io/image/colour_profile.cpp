#include "lyco/io/image/colour_profile.h"

#include <lcms2.h>

#include <array>
#include <memory>
#include <opencv2/core.hpp>

#include "lyco/io/image/colour_table.h"

namespace lyco {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

/// There are many profiles of sRGB itself, which differ by their rounding.
bool changes_colours(const ColourTable::Convert& convert) {
  constexpr std::array<uchar, 4> kLevels{40, 100, 160, 220};
  for (std::size_t i = 0; i < 64; ++i) {
    const cv::Vec3b colour(kLevels.at(i / 16), kLevels.at(i / 4 % 4), kLevels.at(i % 4));
    if (cv::norm(cv::Vec3i(convert(colour)) - cv::Vec3i(colour), cv::NORM_INF) > 2) return true;
  }
  return false;
}

ColourTable::Convert conversion_from(std::string_view bytes) {
  const Profile source(cmsOpenProfileFromMem(bytes.data(), bytes.size()), cmsCloseProfile);
  if (!source) return {};
  const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
  cmsHTRANSFORM made = cmsCreateTransform(source.get(), TYPE_RGB_8, srgb.get(), TYPE_RGB_8,
                                          INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOCACHE);
  if (made == nullptr) return {};
  const ColourTable::Convert convert =
      [transform = std::shared_ptr<void>(made, cmsDeleteTransform)](cv::Vec3b colour) {
        cmsDoTransform(transform.get(), colour.val, colour.val, 1);
        return colour;
      };
  return changes_colours(convert) ? convert : nullptr;
}

}  // namespace

void convert_to_srgb(cv::Mat& image, std::string_view profile) {
  if (profile.empty()) return;
  const auto table =
      ColourTable::shared(std::string(profile), [&] { return conversion_from(profile); });
  if (table) table->apply(image);
}

const std::string& adobe_rgb_profile() {
  static const std::string kBytes = [] {
    const cmsCIExyY white{0.3127, 0.3290, 1};
    const cmsCIExyYTRIPLE primaries{{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}};
    cmsToneCurve* gamma = cmsBuildGamma(nullptr, 563.0 / 256);
    const std::array curves{gamma, gamma, gamma};
    const Profile profile(cmsCreateRGBProfile(&white, &primaries, curves.data()), cmsCloseProfile);
    cmsFreeToneCurve(gamma);
    cmsUInt32Number size = 0;
    cmsSaveProfileToMem(profile.get(), nullptr, &size);
    std::string bytes(size, '\0');
    cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
    return bytes;
  }();
  return kBytes;
}

}  // namespace lyco
