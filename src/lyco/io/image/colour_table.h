#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <span>
#include <string>

namespace lyco {

/// A slow function from one 24-bit colour to another, made quick: each colour is worked out when it
/// is first met, and pictures hold few of the 16 million. Any number of threads may use it at once.
class ColourTable {
 public:
  using Convert = std::function<cv::Vec3b(cv::Vec3b)>;

  explicit ColourTable(Convert convert);

  /// The table for the colour space that `key` stands for, kept from one picture to the next. Null
  /// if `make` gives no function.
  static std::shared_ptr<const ColourTable> shared(const std::string& key,
                                                   const std::function<Convert()>& make);

  /// Writes three bytes for each code. A code has the colour's first part in its highest byte;
  /// neighbours in the lowest byte are neighbours in memory. `codes` are used up.
  void look_up(std::span<std::uint32_t> codes, uchar* pixels) const;

  /// `image` has three channels of 8 bits.
  void apply(cv::Mat& image) const;

 private:
  std::uint32_t work_out(std::uint32_t code) const;

  Convert convert_;
  std::unique_ptr<std::uint32_t, void (*)(void*)> entries_;  ///< 0 until it is worked out.
};

}  // namespace lyco
