#include "lyco/io/image/image_file.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <span>
#include <sstream>

#include "lyco/core/error.h"
#include "lyco/io/file_head.h"
#include "lyco/io/image/chunks.h"
#include "lyco/io/image/colour_profile.h"
#include "lyco/io/image/exif.h"
#include "lyco/io/image/jpeg.h"
#include "lyco/io/image/opencv_decoder.h"
#include "lyco/io/image/tiff.h"
#include "lyco/io/installation.h"
#include "lyco/io/video/modules/entries.h"

namespace lyco {
namespace {

constexpr int kAsStored = cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR;

[[noreturn]] void refuse_raw() {
  throw Error("is a camera's raw file; export it as JPEG, or set the camera to save JPEG too");
}

/// HEIC and AVIF, by the brand that the file starts with.
bool is_heif(std::string_view bytes) {
  static constexpr auto kBrands = std::to_array<std::string_view>(
      {"heic", "heix", "heim", "heis", "hevc", "hevx", "mif1", "mif2", "msf1", "avif", "avis"});
  return bytes.size() >= 12 && bytes.substr(4, 4) == "ftyp" &&
         std::ranges::count(kBrands, bytes.substr(8, 4)) > 0;
}

/// The value of white. Cameras put 8 to 14 bits into the low end of 16 without saying so, and
/// floating-point pictures run to 1 or to such a number. `pixels` is continuous.
double white_of(const cv::Mat& pixels) {
  constexpr double kFullWhite = 65'535;
  const double brightest = cv::norm(pixels, cv::NORM_INF);
  if (pixels.depth() == CV_32F && brightest < 4) return 1;
  const auto was_8_bits = [](std::uint16_t value) { return value % 257 == 0; };
  if (pixels.depth() == CV_16U &&
      std::ranges::all_of(
          std::span(pixels.ptr<std::uint16_t>(), pixels.total() * pixels.channels()), was_8_bits)) {
    return kFullWhite;
  }
  for (int step = 1; step <= 64; step *= 4) {
    if (brightest < 256 * step) return 255 * step;
  }
  return kFullWhite;
}

/// `stored` is grey or BGR, of any depth.
cv::Mat to_srgb(cv::Mat stored, std::string_view profile) {
  if (stored.depth() != CV_8U && stored.depth() != CV_16U) {
    stored.convertTo(stored, CV_32F);
    cv::patchNaNs(stored);
  }
  if (stored.depth() != CV_8U) stored.convertTo(stored, CV_8U, 255 / white_of(stored));
  cv::Mat image;
  if (stored.channels() == 2) cv::extractChannel(stored.clone(), stored, 0);
  cv::cvtColor(stored, image, stored.channels() == 1 ? cv::COLOR_GRAY2RGB : cv::COLOR_BGR2RGB);
  convert_to_srgb(image, profile);
  return image;
}

cv::Mat decode_tiff(std::string_view bytes) {
  std::istringstream file{std::string(bytes)};
  const TiffContents tiff = inspect_tiff(file);
  if (tiff.is_raw || bytes.substr(8).starts_with("CR\x02")) refuse_raw();
  if (!tiff.pages.empty() && tiff.pages.front().directory != 0)
    throw Error("starts with a thumbnail; save it without one");
  return to_srgb(decode_with_opencv(bytes, kAsStored), tiff.profile);
}

TiffContents tiff_at(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return inspect_tiff(file);
}

}  // namespace

bool is_image_name(const fs::path& path) {
  static constexpr auto kExtensions = std::to_array<std::string_view>(
      {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp", ".bmp", ".ppm", ".pgm",
       ".avif", ".jxl", ".jp2", ".gif", ".heic", ".heif", ".hif"});
  return std::ranges::count(kExtensions, extension_of(path)) > 0 || is_raw_name(path);
}

bool is_raw_name(const fs::path& path) {
  static constexpr auto kExtensions = std::to_array<std::string_view>(
      {".dng", ".cr2", ".cr3", ".crw", ".nef", ".nrw", ".arw", ".sr2", ".srf", ".raf", ".orf",
       ".rw2", ".rwl", ".pef", ".srw", ".x3f", ".3fr", ".iiq", ".gpr"});
  return std::ranges::count(kExtensions, extension_of(path)) > 0;
}

bool holds_image(const fs::path& path) {
  const std::string head = read_head(path, 12);
  return !head.empty() && (is_heif(head) || cv::haveImageReader(path.string()));
}

cv::Mat decode_image(std::string_view bytes) {
  if (is_jpeg(bytes)) return decode_jpeg(bytes);
  if (is_tiff(bytes) && bytes.size() > 8) return decode_tiff(bytes);
  if (!is_heif(bytes)) return to_srgb(decode_with_opencv(bytes, kAsStored), profile_chunk(bytes));
  std::istringstream file{std::string(bytes)};
  cv::Mat image;
  module_entry<decltype(lyco_decode_heif)>("video", "lyco_decode_heif")(file, image);
  return image;
}

cv::Mat read_image(const fs::path& path) {
  if (is_raw_name(path)) refuse_raw();
  return decode_image(read_file(path));
}

std::vector<int> pages_of(const fs::path& path) {
  if (is_image_name(path) && !extension_of(path).starts_with(".tif")) return {};
  if (!is_tiff(read_head(path, 4))) return {};
  const TiffContents tiff = tiff_at(path);
  std::vector<int> pages(tiff.pages.size());
  std::ranges::transform(tiff.pages, pages.begin(), &TiffContents::Page::directory);
  if (tiff.is_raw || pages == std::vector{0}) pages.clear();
  return pages;
}

cv::Mat read_page(const fs::path& path, int page) {
  const TiffContents tiff = tiff_at(path);
  const auto found = std::ranges::find(tiff.pages, page, &TiffContents::Page::directory);
  if (found == tiff.pages.end()) throw Error("has no page {}", page);
  checked_image_size(found->width, found->height);
  return to_srgb(read_page_with_opencv(path, page, kAsStored), tiff.profile);
}

std::optional<Time> photo_time(const fs::path& path) {
  constexpr std::size_t kRoomForExif = 80'000;
  const std::string head = read_head(path, kRoomForExif);
  if (is_jpeg(head)) return parse_exif(head).time;
  if (is_tiff(head)) return tiff_at(path).time;
  try {
    // WebP keeps it at the end.
    if (head.starts_with("RIFF")) return parse_exif(exif_chunk(read_file(path))).time;
    if (!is_heif(head)) return parse_exif(exif_chunk(head)).time;
    std::ifstream file(path, std::ios::binary);
    std::string exif;
    module_entry<decltype(lyco_heif_exif)>("video", "lyco_heif_exif")(file, exif);
    return parse_exif(exif).time;
  } catch (const Error&) {
    return std::nullopt;  // It fails by name when its pixels are read.
  }
}

cv::Size image_size(std::string_view bytes) {
  return is_jpeg(bytes) ? jpeg_size(bytes) : decode_image(bytes).size();
}

std::string encode_image(const cv::Mat& image, const std::string& extension) {
  cv::Mat bgr;
  if (image.channels() == 3) cv::cvtColor(image, bgr, cv::COLOR_RGB2BGR);
  std::vector<int> options;
  if (extension == ".jpg") options = {cv::IMWRITE_JPEG_QUALITY, 85};
  if (extension == ".png" && image.depth() == CV_16U) {
    options = {cv::IMWRITE_PNG_FILTER, cv::IMWRITE_PNG_FILTER_UP};  // Suits smooth depth best.
  }
  std::vector<uchar> bytes;
  cv::imencode(extension, bgr.empty() ? image : bgr, bytes, options);
  return {bytes.begin(), bytes.end()};
}

}  // namespace lyco
