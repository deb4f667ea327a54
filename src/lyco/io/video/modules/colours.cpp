#include "lyco/io/video/modules/colours.h"

extern "C" {
#include <libavutil/csp.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "lyco/core/error.h"
#include "lyco/core/image.h"
#include "lyco/io/image/colour_table.h"

// swscale can map HDR and gamuts too, but it takes seconds to start, and shifts the hues by which
// fruit are graded.

namespace lyco {
namespace {

const AVPixFmtDescriptor& format_of(const AVFrame& frame) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

bool has_planes(const AVPixFmtDescriptor& format) {
  return (format.flags & (AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_BE)) ==
         AV_PIX_FMT_FLAG_PLANAR;
}

cv::Mat plane_of(const AVFrame& frame, int plane) {
  const AVPixFmtDescriptor& format = format_of(frame);
  return {AV_CEIL_RSHIFT(frame.height, plane == 0 ? 0 : format.log2_chroma_h),
          AV_CEIL_RSHIFT(frame.width, plane == 0 ? 0 : format.log2_chroma_w),
          format.comp[0].depth > 8 ? CV_16U : CV_8U, frame.data[plane],
          static_cast<std::size_t>(frame.linesize[plane])};
}

void narrow(const AVFrame& frame, const cv::Mat& samples, cv::Mat& bytes) {
  const AVComponentDescriptor& luma = format_of(frame).comp[0];
  samples.convertTo(bytes, CV_8U, std::ldexp(1, 8 - luma.depth - luma.shift));
}

/// Its columns are the primaries, so scaled that they add up to white.
cv::Matx33d xyz_from_rgb(AVColorPrimaries id) {
  const auto xyz = [](AVCIExy point) {
    return cv::Vec3d(av_q2d(point.x), av_q2d(point.y), 1 - av_q2d(point.x) - av_q2d(point.y));
  };
  const auto [r, g, b] = av_csp_primaries_desc_from_id(id)->prim;
  cv::Matx33d columns;
  for (int i = 0; i < 3; ++i)
    std::tie(columns(i, 0), columns(i, 1), columns(i, 2)) =
        std::tuple(xyz(r)[i], xyz(g)[i], xyz(b)[i]);
  const cv::Vec3d white = xyz(av_csp_primaries_desc_from_id(AVCOL_PRI_BT709)->wp);
  return columns * cv::Matx33d::diag(columns.inv() * (white / white[1]));
}

/// From a frame's R'G'B', in 0 to 1, to that of an ordinary screen.
class ScreenColours {
 public:
  explicit ScreenColours(const AVFrame& frame)
      : transfer_(frame.color_trc), primaries_(frame.color_primaries) {
    if (primaries_ == AVCOL_PRI_UNSPECIFIED && frame.colorspace == AVCOL_SPC_BT2020_NCL)
      primaries_ = AVCOL_PRI_BT2020;
    // The primaries of standard definition are so near BT.709's that players take them as such.
    if (primaries_ != AVCOL_PRI_BT2020 && primaries_ != AVCOL_PRI_SMPTE431 &&
        primaries_ != AVCOL_PRI_SMPTE432) {
      primaries_ = AVCOL_PRI_BT709;
    }
    gamut_ = xyz_from_rgb(AVCOL_PRI_BT709).inv() * xyz_from_rgb(primaries_);
  }

  bool is_ordinary() const {
    return primaries_ == AVCOL_PRI_BT709 && !is_hdr() && transfer_ != AVCOL_TRC_LINEAR;
  }
  std::string key() const { return fmt::format("{} {}", +transfer_, +primaries_); }

  cv::Vec3b operator()(cv::Vec3d colour) const {
    for (double& part : colour.val) part = std::clamp(part, 0.0, 1.0);
    if (is_ordinary()) return colour * 255;
    cv::Vec3d light = gamut_ * light_of(colour);
    if (is_hdr()) light *= highlight_gain(std::ranges::max(light.val));
    for (double& part : light.val) part = signal_of(std::clamp(part, 0.0, 1.0));
    return light * 255;
  }

 private:
  static constexpr double kScreenGamma = 2.4;  // BT.1886

  bool is_hdr() const {
    return transfer_ == AVCOL_TRC_ARIB_STD_B67 || transfer_ == AVCOL_TRC_SMPTE2084;
  }
  bool is_photo() const {
    return transfer_ == AVCOL_TRC_IEC61966_2_1 || transfer_ == AVCOL_TRC_LINEAR;
  }

  /// White paper is 1. In HDR, BT.2408 puts that at 203 cd/m2, on a screen of 1,000.
  cv::Vec3d light_of(cv::Vec3d signal) const {
    if (is_hdr()) {
      av_csp_itu_eotf(transfer_)(1000, 0, signal.val);
      return signal / 203;
    }
    for (double& part : signal.val) {
      part =
          is_photo() ? av_csp_trc_func_inv_from_id(transfer_)(part) : std::pow(part, kScreenGamma);
    }
    return signal;
  }

  double signal_of(double light) const {
    return is_photo() ? av_csp_trc_func_from_id(AVCOL_TRC_IEC61966_2_1)(light)
                      : std::pow(light, 1 / kScreenGamma);
  }

  /// Squeezes all that is brighter than a knee into the room above it. Red, green and blue get the
  /// same gain, so a sunlit fruit keeps its hue.
  static double highlight_gain(double brightest) {
    constexpr double kKnee = 0.6;
    if (brightest <= kKnee) return 1;
    const double over = (brightest - kKnee) / (1 - kKnee);
    return (kKnee + (1 - kKnee) * over / (1 + over)) / brightest;
  }

  AVColorTransferCharacteristic transfer_;
  AVColorPrimaries primaries_;
  cv::Matx33d gamut_;
};

/// Its codes are Cb, Cr and Y', in that order, as brightness changes most from pixel to pixel.
std::shared_ptr<const ColourTable> ycbcr_table(const AVFrame& frame, const ScreenColours& screen) {
  const AVColorSpace matrix =
      frame.colorspace == AVCOL_SPC_UNSPECIFIED ? AVCOL_SPC_SMPTE170M : frame.colorspace;
  const AVLumaCoefficients* luma = av_csp_luma_coeffs_from_avcsp(matrix);
  if (luma == nullptr || matrix == AVCOL_SPC_YCGCO || matrix == AVCOL_SPC_RGB) return nullptr;
  const bool full = frame.color_range == AVCOL_RANGE_JPEG;
  const auto convert = [=, kr = av_q2d(luma->cr), kb = av_q2d(luma->cb)](cv::Vec3b code) {
    const double y = full ? code[2] / 255.0 : (code[2] - 16) / 219.0;
    const double blue = y + 2 * (1 - kb) * (code[0] - 128) / (full ? 255 : 224);
    const double red = y + 2 * (1 - kr) * (code[1] - 128) / (full ? 255 : 224);
    return screen({red, (y - kr * red - kb * blue) / (1 - kr - kb), blue});
  };
  return ColourTable::shared(fmt::format("{} {} {}", screen.key(), +matrix, full),
                             [&] { return convert; });
}

void spread_chroma(const uchar* blue, const uchar* red, unsigned log2_step,
                   std::span<std::uint32_t> codes) {
  const auto code = [=](std::size_t i) { return blue[i] * 65'536U + red[i] * 256U; };
  // The compiler can do the usual step many pixels at a time.
  const std::size_t pairs = log2_step == 1 ? codes.size() / 2 : 0;
  for (std::size_t i = 0; i < pairs; ++i) codes[2 * i] = codes[2 * i + 1] = code(i);
  for (std::size_t x = 2 * pairs; x < codes.size(); ++x) codes[x] = code(x >> log2_step);
}

cv::Mat look_up_planes(const AVFrame& frame, const ColourTable& table) {
  const AVPixFmtDescriptor& format = format_of(frame);
  const std::array planes{plane_of(frame, 0), plane_of(frame, 1), plane_of(frame, 2)};
  cv::Mat luma;
  cv::Mat blue;
  cv::Mat red;
  std::vector<std::uint32_t> chroma(frame.width);
  std::vector<std::uint32_t> codes(frame.width);
  cv::Mat image(frame.height, frame.width, CV_8UC3);
  for (int y = 0; y < frame.height; ++y) {
    if (y % (1 << format.log2_chroma_h) == 0) {
      narrow(frame, planes[1].row(y >> format.log2_chroma_h), blue);
      narrow(frame, planes[2].row(y >> format.log2_chroma_h), red);
      spread_chroma(blue.data, red.data, format.log2_chroma_w, chroma);
    }
    narrow(frame, planes[0].row(y), luma);
    std::ranges::transform(chroma, std::span(luma.data, luma.total()), codes.begin(), std::plus());
    table.look_up(codes, image.ptr(y));
  }
  return image;
}

/// Undoes the matrix, and nothing else.
cv::Mat convert_plainly(const AVFrame& frame) {
  const Picture source(av_frame_clone(&frame));
  source->color_trc = AVCOL_TRC_UNSPECIFIED;
  source->color_primaries = AVCOL_PRI_UNSPECIFIED;
  av_frame_side_data_free(&source->side_data, &source->nb_side_data);
  if (sws_test_colorspace(source->colorspace, 0) == 0) source->colorspace = AVCOL_SPC_UNSPECIFIED;
  const Picture rgb(av_frame_alloc());
  rgb->format = AV_PIX_FMT_RGB24;
  rgb->width = frame.width;
  rgb->height = frame.height;
  rgb->flags = frame.flags & AV_FRAME_FLAG_INTERLACED;
  thread_local const Owned<SwsContext, sws_free_context> kConverter(sws_alloc_context());
  const int status = sws_scale_frame(kConverter.get(), rgb.get(), source.get());
  if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
  if (status < 0) throw Error("has colours that cannot be converted to RGB");
  return cv::Mat(rgb->height, rgb->width, CV_8UC3, rgb->data[0], rgb->linesize[0]).clone();
}

}  // namespace

cv::Mat to_rgb(const AVFrame& frame) {
  if (frame.decode_error_flags != 0 || (frame.flags & AV_FRAME_FLAG_CORRUPT) != 0) {
    throw Error("is damaged");
  }
  const ScreenColours screen(frame);
  const AVPixFmtDescriptor& format = format_of(frame);
  // swscale is quick only with 8 bits.
  if (screen.is_ordinary() && format.comp[0].depth <= 8) return convert_plainly(frame);
  if (has_planes(format) && format.comp[2].plane == 2) {
    if (const auto table = ycbcr_table(frame, screen)) return look_up_planes(frame, *table);
  }
  cv::Mat image = convert_plainly(frame);
  if (screen.is_ordinary()) return image;
  const auto convert = [screen](const cv::Vec3b& rgb) { return screen(cv::Vec3d(rgb) / 255); };
  ColourTable::shared(screen.key(), [&] { return convert; })->apply(image);
  return image;
}

/// Nearly all video holds its brightness as a plane of its own, which needs no converting.
cv::Mat to_grey(const AVFrame& frame, cv::Size size) {
  cv::Mat grey;
  if (has_planes(format_of(frame))) {
    resize_image(plane_of(frame, 0), grey, size);
    if (grey.depth() != CV_8U) narrow(frame, grey, grey);
  } else {
    cv::Mat green;
    cv::extractChannel(to_rgb(frame), green, 1);
    resize_image(green, grey, size);
  }
  return grey;
}

}  // namespace lyco
