#include "lyco/io/image/jpeg.h"

#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <opencv2/core.hpp>

// After <cstdio>, which they need.
#include <jerror.h>
#include <jpeglib.h>

#include "lyco/core/error.h"
#include "lyco/core/image.h"
#include "lyco/io/image/colour_profile.h"
#include "lyco/io/image/exif.h"

namespace lyco {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr int kProfileMarker = JPEG_APP0 + 2;

class JpegReader {
 public:
  JpegReader() {
    jpeg_.err = jpeg_std_error(&errors_);
    errors_.error_exit = give_up;
    errors_.emit_message = give_up_on_lost_pixels;
    jpeg_.client_data = this;
    jpeg_create_decompress(&jpeg_);
  }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

  /// Returns the size as stored.
  cv::Size read_header(std::string_view bytes) {
    guarded([&] {
      jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
      jpeg_save_markers(&jpeg_, kExifMarker, 0xFFFF);
      jpeg_save_markers(&jpeg_, kProfileMarker, 0xFFFF);
      jpeg_read_header(&jpeg_, TRUE);
    });
    return checked_image_size(jpeg_.image_width, jpeg_.image_height);
  }

  Exif exif() const {
    for (const auto* marker = jpeg_.marker_list; marker != nullptr; marker = marker->next) {
      const std::string_view bytes(reinterpret_cast<const char*>(marker->data),
                                   marker->data_length);
      if (marker->marker == kExifMarker && bytes.starts_with("Exif")) return parse_exif(bytes);
    }
    return {};
  }

  std::string profile() {
    JOCTET* data = nullptr;
    unsigned int size = 0;
    guarded([&] { jpeg_read_icc_profile(&jpeg_, &data, &size); });
    std::string bytes(data, data + size);
    std::free(data);
    return bytes;
  }

  void read_pixels(cv::Mat& image) {
    guarded([&] {
      jpeg_.out_color_space = JCS_RGB;
      jpeg_start_decompress(&jpeg_);
      for (int y = 0; y < image.rows; ++y) {
        JSAMPROW row = image.ptr(y);
        jpeg_read_scanlines(&jpeg_, &row, 1);
      }
    });
  }

 private:
  /// libjpeg leaves by a long jump when it fails, so `body` holds nothing with a destructor.
  template <typename Body>
  void guarded(const Body& body) {
    if (setjmp(failure_) != 0) {  // NOLINT(modernize-avoid-setjmp-longjmp)
      if (errors_.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
      std::array<char, JMSG_LENGTH_MAX> message{};
      errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), message.data());
      throw Error("is a damaged or unsupported JPEG file ({})", message.data());
    }
    body();
  }

  static void give_up(j_common_ptr jpeg) {
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp)
    std::longjmp(static_cast<JpegReader*>(jpeg->client_data)->failure_, 1);
  }

  /// Other warnings, such as stray bytes between markers, come from cameras whose pictures are
  /// whole.
  static void give_up_on_lost_pixels(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)) {
      give_up(jpeg);
    }
  }

  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf failure_{};
};

cv::Mat make_upright(cv::Mat image, int orientation) {
  if (orientation >= 5) image = image.t();
  // OpenCV's flips: 1 mirrors left and right, 0 top and bottom, -1 both.
  constexpr std::array kFlips{1, -1, 0};
  const int flip = (orientation - 1) % 4;
  if (flip > 0) cv::flip(image, image, kFlips.at(flip - 1));
  return image;
}

}  // namespace

bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xFF\xD8"); }

cv::Mat decode_jpeg(std::string_view bytes) {
  JpegReader reader;
  cv::Mat image(reader.read_header(bytes), CV_8UC3);
  const Exif exif = reader.exif();
  const std::string profile = reader.profile();
  reader.read_pixels(image);
  convert_to_srgb(image, profile.empty() && exif.adobe_rgb ? adobe_rgb_profile() : profile);
  return make_upright(image, exif.orientation);
}

cv::Size jpeg_size(std::string_view bytes) {
  JpegReader reader;
  const cv::Size stored = reader.read_header(bytes);
  return reader.exif().orientation >= 5 ? cv::Size(stored.height, stored.width) : stored;
}

int jpeg_orientation(std::string_view bytes) {
  if (!is_jpeg(bytes)) return 1;
  JpegReader reader;
  reader.read_header(bytes);
  return reader.exif().orientation;
}

cv::Point2d upright_point(cv::Point2d stored, int orientation, cv::Size upright_size) {
  const cv::Point2d point = orientation >= 5 ? cv::Point2d(stored.y, stored.x) : stored;
  const int flip = (orientation - 1) % 4;
  return {flip == 1 || flip == 2 ? upright_size.width - point.x : point.x,
          flip >= 2 ? upright_size.height - point.y : point.y};
}

void drop_orientation(std::string& bytes) {
  constexpr std::string_view kExifTag("Exif\0", 5);
  const std::size_t tag = jpeg_orientation(bytes) == 1 ? std::string::npos : bytes.find(kExifTag);
  if (tag != std::string::npos) bytes.replace(tag, kExifTag.size(), kExifTag.size(), '\0');
}

}  // namespace lyco
