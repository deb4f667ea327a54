#include "lyco/detect/windows.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "lyco/net/model.h"

namespace lyco {
namespace {

/// Linear interpolation between two of `count` cells along an axis, holding the outer cells' values
/// beyond their centres.
struct Tap {
  int low;
  int high;
  float weight;  ///< Of `high`.

  static Tap at(double position, int count) {
    const double index = std::clamp(position - 0.5, 0.0, count - 1.0);
    const int low = static_cast<int>(index);
    return {low, std::min(low + 1, count - 1), static_cast<float>(index - low)};
  }
  float blend(float low_value, float high_value) const {
    return low_value + weight * (high_value - low_value);
  }
  void blend(const float* lows, const float* highs, float* blended, int count) const {
    std::transform(lows, lows + count, highs, blended,
                   [tap = *this](float a, float b) { return tap.blend(a, b); });
  }
  /// In 16 bits, so that the compiler takes eight at a time.
  void blend(const uchar* lows, const uchar* highs, uchar* blended, int count) const {
    const auto share = static_cast<std::uint16_t>(cvRound(256 * weight));
    std::transform(lows, lows + count, highs, blended, [share](uchar a, uchar b) {
      return static_cast<std::uint16_t>(a * (256 - share) + b * share + 128) >> 8;
    });
  }
};

/// The first pixel whose centre is at or after `position`, within [0, limit].
int first_pixel_from(double position, int limit) {
  return static_cast<int>(std::clamp<double>(std::ceil(position - 0.5), 0, limit));
}

/// Blends along the rows of `features` that the window touches, and then between those rows.
template <typename Value>
void interpolate(const cv::Mat& features, const Box& window, cv::Mat& cells) {
  const int channels = features.channels();
  std::vector<Tap> columns(cells.cols);
  for (int x = 0; x < cells.cols; ++x) {
    columns[x] = Tap::at(window.x + (x + 0.5) * window.width / cells.cols, features.cols);
  }
  // Neighbours take different places, and so both stay.
  cv::Mat lines(2, cells.cols, cells.type());
  std::array held{-1, -1};
  const auto line = [&](int y) {
    if (std::exchange(held.at(y % 2), y) != y) {
      for (int x = 0; const Tap& column : columns) {
        column.blend(features.ptr<Value>(y, column.low), features.ptr<Value>(y, column.high),
                     lines.ptr<Value>(y % 2, x++), channels);
      }
    }
    return lines.ptr<Value>(y % 2);
  };
  for (int y = 0; y < cells.rows; ++y) {
    const Tap row = Tap::at(window.y + (y + 0.5) * window.height / cells.rows, features.rows);
    row.blend(line(row.low), line(row.high), cells.ptr<Value>(y), cells.cols * channels);
  }
}

}  // namespace

void cut_window(const cv::Mat& features, const Box& window, cv::Mat& cells) {
  (features.depth() == CV_8U ? interpolate<uchar> : interpolate<float>)(features, window, cells);
}

Mask paste_window(const cv::Mat& logits, const Box& window, cv::Size image_size) {
  // Down a column the logit is linear between cell centres, so a run ends where it crosses zero,
  // and no pixel is visited.
  const auto pixel_row = [&](double cell) {
    return first_pixel_from(window.y + cell * window.height / logits.rows, image_size.height);
  };
  std::vector<Run> runs;
  const int end = first_pixel_from(window.right(), image_size.width);
  for (int x = first_pixel_from(window.x, image_size.width); x < end; ++x) {
    const Tap tap = Tap::at((x + 0.5 - window.x) * logits.cols / window.width, logits.cols);
    const auto logit = [&](int y) {
      return tap.blend(logits.at<float>(y, tap.low), logits.at<float>(y, tap.high));
    };
    int top = pixel_row(0);
    float above = logit(0);
    for (int y = 1; y < logits.rows; ++y) {
      const float below = logit(y);
      if ((above > 0) != (below > 0)) {
        const int crossing = pixel_row(y - 0.5 + above / (above - below));
        if (above > 0) runs.push_back(column_run(image_size, x, top, crossing));
        top = crossing;
      }
      above = below;
    }
    if (above > 0) runs.push_back(column_run(image_size, x, top, pixel_row(logits.rows)));
  }
  return {image_size, std::move(runs)};
}

float expected_iou(const cv::Mat& logits) {
  float shared = 0;
  float either = 0;
  for (const float logit : cv::Mat_<float>(logits)) {
    const float probability = sigmoid(logit);
    shared += logit > 0 ? probability : 0;
    either += logit > 0 ? 1 : probability;
  }
  return shared > 0 ? shared / either : 0;
}

}  // namespace lyco
