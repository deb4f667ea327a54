#include "lyco/io/rle.h"

#include <vector>

#include "lyco/core/error.h"

// In the compressed form, each count from the fourth on is stored less the count two before it.
// A number is cut into groups of five bits in two's complement, lowest first. Each group becomes
// one character from '0' up, with a sixth bit set where another follows.

namespace lyco {
namespace {

constexpr int kGroupBits = 5;
constexpr int kGroupValues = 1 << kGroupBits;
constexpr int kMaxNumberBits = 35;

void append_number(std::int64_t number, std::string& text) {
  while (number < -kGroupValues / 2 || number >= kGroupValues / 2) {
    text += static_cast<char>('0' + kGroupValues + (number & (kGroupValues - 1)));
    number >>= kGroupBits;
  }
  text += static_cast<char>('0' + (number & (kGroupValues - 1)));
}

}  // namespace

Mask mask_from_counts(std::span<const std::int64_t> counts, cv::Size image_size) {
  const std::int64_t pixels = image_size.area();
  std::vector<Run> runs(counts.size() / 2);
  std::int64_t position = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] < 0 || counts[i] > pixels - position) {
      throw Error("the run-length counts overrun the image's {} pixels", pixels);
    }
    const auto begin = static_cast<std::uint32_t>(position);
    position += counts[i];
    if (i % 2 == 1) runs[i / 2] = {begin, static_cast<std::uint32_t>(position)};
  }
  if (position != pixels) {
    throw Error("the run-length counts cover {} of the image's {} pixels", position, pixels);
  }
  return {image_size, std::move(runs)};
}

Mask decode_rle(std::string_view text, cv::Size image_size) {
  std::vector<std::int64_t> counts;
  counts.reserve(text.size());
  std::int64_t number = 0;
  int bits = 0;
  for (const char character : text) {
    const int code = character - '0';
    if (code < 0 || code >= 2 * kGroupValues || bits >= kMaxNumberBits) {
      throw Error("the run-length text is damaged");
    }
    number |= std::int64_t{code & (kGroupValues - 1)} << bits;
    bits += kGroupBits;
    if (code >= kGroupValues) continue;
    if (code >= kGroupValues / 2) number -= std::int64_t{1} << bits;
    if (counts.size() > 2) number += counts[counts.size() - 2];
    counts.push_back(number);
    if (number < 0 || number > image_size.area()) break;
    number = bits = 0;
  }
  return mask_from_counts(counts, image_size);
}

std::string encode_rle(const Mask& mask) {
  std::vector<std::int64_t> counts;
  std::int64_t position = 0;
  for (const Run& run : mask.runs()) {
    counts.push_back(run.begin - position);
    counts.push_back(run.end - run.begin);
    position = run.end;
  }
  if (position < mask.image_size().area()) counts.push_back(mask.image_size().area() - position);

  std::string text;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    append_number(i > 2 ? counts[i] - counts[i - 2] : counts[i], text);
  }
  return text;
}

}  // namespace lyco
