#include "lyco/measure/frame_quality.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>
#include <span>
#include <string_view>

#include "lyco/core/image.h"
#include "lyco/measure/outline.h"

// Each limit lies between the worst good picture of the public test sets and the flawed pictures of
// frame_quality_test.cpp, which checks both.

namespace lyco {
namespace {

/// A picture is judged on a thumbnail with at most this long side. Any lens is soft over a few
/// pixels, so each of the thumbnail's stands for at least kLeastReduction of the picture's.
constexpr double kThumbnailSide = 160;
constexpr double kLeastReduction = 7;
/// The thumbnail is searched for a finger in squares of so many pixels.
constexpr int kPatchSide = 8;

// In grey levels, from 0 to 255.
constexpr int kLeastRange = 40;
constexpr int kDarkLevel = 64;
constexpr int kShadowLevel = 135;
constexpr int kPaleLevel = 190;
constexpr int kClippedLevel = 245;
constexpr int kSmoothLaplacian = 6;

constexpr double kLeastContrast = 0.33;
constexpr double kMostClipped = 0.85;
constexpr double kMostClippedWithoutShadows = 0.25;
constexpr double kMostCovered = 0.25;
constexpr double kLeastSharpness = 0.18;
constexpr double kLeastSteepness = 0.12;

class GreyLevels {
 public:
  /// Of every other pixel, as on a chessboard.
  explicit GreyLevels(const cv::Mat_<uchar>& image) {
    for (int y = 0; y < image.rows; ++y) {
      const uchar* row = image[y];
      for (int x = y % 2; x < image.cols; x += 2, ++total_) ++counts_[row[x]];
    }
  }

  int quantile(double share) const {
    int level = 0;
    for (double below = counts_[0]; below < share * total_;) below += counts_[++level];
    return level;
  }

 private:
  std::array<int, 256> counts_{};
  int total_ = 0;
};

/// Each pixel is the mean of four of the picture's, which halves the noise. Reading all of them
/// would take longer than the rest of the check.
cv::Mat thumbnail_of(const cv::Mat& image) {
  const double factor =
      std::min(kThumbnailSide / std::max(image.cols, image.rows), 1 / kLeastReduction);
  const cv::Size size = scale_size(image.size(), factor);
  std::vector<int> columns(std::size_t{2} * size.width);
  for (int i = 0; int& column : columns) column = i++ * image.cols / (2 * size.width);
  cv::Mat_<cv::Vec3b> thumbnail(size);
  for (int y = 0; y < size.height; ++y) {
    const auto* upper = image.ptr<cv::Vec3b>(2 * y * image.rows / (2 * size.height));
    const auto* lower = image.ptr<cv::Vec3b>((2 * y + 1) * image.rows / (2 * size.height));
    const int* column = columns.data();
    for (cv::Vec3b& mean : std::span(thumbnail[y], size.width)) {
      const int left = *column++;
      const int right = *column++;
      for (int c = 0; c < 3; ++c)
        mean[c] = (upper[left][c] + upper[right][c] + lower[left][c] + lower[right][c] + 2) / 4;
    }
  }
  return thumbnail;
}

struct Channel {
  cv::Mat grey;
  int darkest = 0;  ///< Both without noise, and without the outermost hundredth.
  int brightest = -1;
};

/// A red fruit may be just as bright as the leaves around it, so brightness would not do.
Channel widest_channel(const cv::Mat& thumbnail) {
  std::array<cv::Mat, 3> channels;
  cv::split(thumbnail, channels.data());
  Channel widest;
  for (const cv::Mat& grey : channels) {
    cv::Mat without_noise;
    cv::blur(grey, without_noise, {3, 3});
    const GreyLevels levels(without_noise);
    const Channel one{grey, levels.quantile(0.01), levels.quantile(0.99)};
    if (one.brightest - one.darkest > widest.brightest - widest.darkest) widest = one;
  }
  return widest;
}

/// The second difference down the columns over `reach` pixels, at the strongest edges.
double edge_strength(const cv::Mat& grey, int reach) {
  const int rows = grey.rows - 2 * reach;
  cv::Mat difference;
  cv::addWeighted(grey.rowRange(0, rows), 0.5, grey.rowRange(2 * reach, grey.rows), 0.5, 0,
                  difference);
  cv::absdiff(difference, grey.rowRange(reach, reach + rows), difference);
  return 2.0 * GreyLevels(difference).quantile(0.99);
}

/// A sharp edge is about as strong over one pixel as over four, and a blurred one is much weaker.
/// Motion blurs one direction only. Where noise is all that is left, its edges are sharp but faint.
bool is_blurred(const cv::Mat& grey, int range) {
  double strongest = 0;
  for (const cv::Mat& turned : {grey, cv::Mat(grey.t())}) {
    const double fine = edge_strength(turned, 1);
    if (fine < kLeastSharpness * edge_strength(turned, 4)) return true;
    strongest = std::max(strongest, fine);
  }
  return strongest < kLeastSteepness * range;
}

/// A finger is too near to be in focus, which tells it from the fruit that a model may take it for.
bool has_sharp_outline(const Mask& mask, const cv::Mat& thumbnail) {
  const double scale = 1.0 * thumbnail.cols / mask.image_size().width;
  const Box whole = Box::of({{}, thumbnail.size()});
  int sharp = 0;
  int soft = 0;
  for (const OutlinePoint& point : sample_outline(mask).points) {
    const auto at = [&](double pixels) { return scale * point.at + pixels * point.normal; };
    if (!whole.contains(at(-6)) || !whole.contains(at(6))) continue;
    const auto colour = [&](double pixels) {
      return cv::Vec3d(thumbnail.at<cv::Vec3b>(cvFloor(at(pixels).y), cvFloor(at(pixels).x)));
    };
    const double wide = std::max(cv::norm(colour(6) - colour(-6)), 30.0);
    ++(cv::norm(colour(1.5) - colour(-1.5)) > 0.55 * wide ? sharp : soft);
  }
  return sharp > soft;
}

/// Whether much of the picture is smooth and has the colour of skin, or of light that shines
/// through it, without being a fruit.
bool is_covered(const cv::Mat& thumbnail, const cv::Mat& grey,
                const std::vector<Detection>& found) {
  cv::Mat roughness;
  cv::Laplacian(grey, roughness, CV_16S);
  cv::convertScaleAbs(roughness, roughness);
  double limit = 0;
  std::vector<cv::Point> covered;
  for (int y = 0; y + kPatchSide <= grey.rows; y += kPatchSide) {
    for (int x = 0; x + kPatchSide <= grey.cols; x += kPatchSide) {
      limit += kMostCovered;
      const cv::Point middle(x + kPatchSide / 2, y + kPatchSide / 2);
      const auto& rgb = thumbnail.at<cv::Vec3b>(middle);
      if (rgb[0] > 1.25 * std::max({rgb[1], rgb[2], uchar{32}}) &&
          cv::mean(roughness({x, y, kPatchSide, kPatchSide}))[0] <= kSmoothLaplacian)
        covered.push_back(middle);
    }
  }
  const auto is_too_much = [&] { return static_cast<double>(covered.size()) > limit; };
  for (const Detection& fruit : found) {
    if (!is_too_much() || !has_sharp_outline(fruit.mask, thumbnail)) continue;
    std::erase_if(covered, [&](cv::Point middle) {
      return fruit.mask.bounds().contains(middle * fruit.mask.image_size().width / grey.cols);
    });
  }
  return is_too_much();
}

}  // namespace

std::optional<std::string> picture_flaw(const cv::Mat& image, const std::vector<Detection>& found) {
  const cv::Mat thumbnail = thumbnail_of(image);
  const auto [grey, darkest, brightest] = widest_channel(thumbnail);
  const int range = brightest - darkest;
  const bool is_faint = range < std::max<double>(kLeastRange, kLeastContrast * brightest);

  // No camera takes a picture that is mostly of one value and yet shows fruit: this one is drawn.
  const GreyLevels levels(grey);
  const int usual = levels.quantile(0.15);
  if (usual == levels.quantile(0.85) && usual < kClippedLevel && !found.empty())
    return std::nullopt;

  if (is_faint && brightest < kDarkLevel) return "too dark";
  // A bright sky is clipped too, but there are shadows before it.
  const double most_clipped = darkest >= kShadowLevel ? kMostClippedWithoutShadows : kMostClipped;
  if ((is_faint && darkest >= kPaleLevel) || levels.quantile(1 - most_clipped) >= kClippedLevel)
    return "too bright";
  const bool has_detail = std::min(grey.cols, grey.rows) >= 2 * kPatchSide;
  if (has_detail && is_covered(thumbnail, grey, found)) return "lens covered";
  if (is_faint) return "lens fogged or covered";
  if (has_detail && is_blurred(grey, range)) return "out of focus or blurred";
  return std::nullopt;
}

std::uint64_t fingerprint_of(const cv::Mat& image) {
  if (image.empty()) return 0;
  cv::Mat samples;
  cv::resize(image, samples, {48, 32}, 0, 0, cv::INTER_NEAREST);
  const std::string_view bytes(samples.ptr<char>(), samples.total() * samples.elemSize());
  const bool is_plain = bytes.starts_with(bytes.substr(samples.elemSize()));
  return is_plain ? 0 : std::hash<std::string_view>()(bytes);
}

}  // namespace lyco
