extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <array>
#include <cstring>
#include <opencv2/core.hpp>

#include "lyco/core/error.h"
#include "lyco/core/threads.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/video/modules/entries.h"

namespace lyco {
namespace {

/// FFmpeg also knows playlists, which would have it open other files and addresses.
constexpr const char* kContainers = "mov,matroska,avi,mpegts,mpeg,asf";

template <typename T, void (*kFree)(T**)>
struct Freer {
  void operator()(T* object) const { kFree(&object); }
};
template <typename T, void (*kFree)(T**)>
using Owned = std::unique_ptr<T, Freer<T, kFree>>;
using Picture = Owned<AVFrame, av_frame_free>;

/// How a player turns the stored frames, as a phone held upright asks it to.
struct Orientation {
  bool transpose = false;
  bool flip_x = false;
  bool flip_y = false;

  static Orientation of(const AVCodecParameters& video) {
    const AVPacketSideData* data = av_packet_side_data_get(
        video.coded_side_data, video.nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    std::array<std::int32_t, 9> matrix{};
    if (data == nullptr || data->size < sizeof matrix) return {};
    std::memcpy(matrix.data(), data->data, sizeof matrix);
    if (std::llabs(matrix[0]) >= std::llabs(matrix[1]))
      return {false, matrix[0] < 0, matrix[4] < 0};
    return {true, matrix[3] < 0, matrix[1] < 0};
  }

  cv::Mat upright(const cv::Mat& stored) const {
    cv::Mat image = transpose ? cv::Mat(stored.t()) : stored;
    if (flip_x) cv::flip(image, image, 1);
    if (flip_y) cv::flip(image, image, 0);
    return image;
  }
};

cv::Size square_size(const AVFrame& frame) {
  const double aspect = av_q2d(frame.sample_aspect_ratio);
  return {aspect > 0.25 && aspect < 4 ? cvRound(frame.width * aspect) : frame.width, frame.height};
}

/// In square pixels. HDR and wide-gamut video are mapped to the colours of an ordinary photo.
cv::Mat to_rgb(const AVFrame& frame) {
  if (frame.decode_error_flags != 0 || (frame.flags & AV_FRAME_FLAG_CORRUPT) != 0) {
    throw Error("is damaged");
  }
  const Picture rgb(av_frame_alloc());
  rgb->format = AV_PIX_FMT_RGB24;
  rgb->width = square_size(frame).width;
  rgb->height = frame.height;
  rgb->flags = frame.flags & AV_FRAME_FLAG_INTERLACED;
  thread_local const Owned<SwsContext, sws_free_context> kConverter(sws_alloc_context());
  if (sws_scale_frame(kConverter.get(), rgb.get(), &frame) < 0) {
    throw Error("has colours that cannot be converted to RGB");
  }
  return cv::Mat(rgb->height, rgb->width, CV_8UC3, rgb->data[0], rgb->linesize[0]).clone();
}

/// Nearly all video holds its brightness as a plane of its own, which needs no converting.
cv::Mat to_grey(const AVFrame& frame, int long_side) {
  const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  const int bits = format.comp[0].depth;
  const bool has_plane =
      (format.flags & (AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_BE)) ==
      AV_PIX_FMT_FLAG_PLANAR;
  cv::Mat full;
  if (has_plane) {
    full = cv::Mat(frame.height, frame.width, bits > 8 ? CV_16U : CV_8U, frame.data[0],
                   frame.linesize[0]);
  } else {
    cv::extractChannel(to_rgb(frame), full, 1);
  }
  const cv::Size size = square_size(frame);
  cv::Mat grey;
  resize_image(
      full, grey,
      scale_size(size, std::min(1.0, 1.0 * long_side / std::max(size.width, size.height))));
  if (grey.depth() != CV_8U)
    grey.convertTo(grey, CV_8U, 1.0 / (1 << (bits + format.comp[0].shift - 8)));
  return grey;
}

class Video : public Footage {
 public:
  explicit Video(const fs::path& path) {
    av_log_set_level(AV_LOG_QUIET);
    AVFormatContext* file = avformat_alloc_context();
    file->format_whitelist = av_strdup(kContainers);
    const bool opened =
        avformat_open_input(&file, fs::absolute(path).c_str(), nullptr, nullptr) == 0;
    file_.reset(file);
    if (!opened || avformat_find_stream_info(file, nullptr) < 0) {
      throw Error("is not a video, or is cut off before its index; copy it from the camera again");
    }
    const AVCodec* codec = nullptr;
    const int stream = av_find_best_stream(file, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
    if (stream == AVERROR_STREAM_NOT_FOUND) throw Error("holds no pictures, or is cut off");
    if (stream < 0) throw Error("holds video that lyco cannot decode; convert it to H.264");
    stream_ = file->streams[stream];
    orientation_ = Orientation::of(*stream_->codecpar);
    const double rate = av_q2d(av_guess_frame_rate(file, stream_, nullptr));
    if (rate > 0) interval_s_ = 1 / rate;

    decoder_.reset(avcodec_alloc_context3(codec));
    avcodec_parameters_to_context(decoder_.get(), stream_->codecpar);
    decoder_->pkt_timebase = stream_->time_base;
    decoder_->max_pixels = kMaxImagePixels;
    decoder_->thread_count = std::max(thread_limit() / 4, 1);  // Decoding's share of the work.
    if (avcodec_open2(decoder_.get(), codec, nullptr) < 0) {
      throw Error("holds {} video that cannot be decoded", codec->name);
    }
  }

  std::optional<PendingFrame> next() override {
    const std::shared_ptr<AVFrame> frame = Picture(av_frame_alloc());
    for (int status = 0; (status = avcodec_receive_frame(decoder_.get(), frame.get())) != 0;) {
      if (status == AVERROR_EOF) {
        require_whole();
        return std::nullopt;
      }
      if (status != AVERROR(EAGAIN)) lost_ = true;
      feed();
    }
    const std::int64_t stamp = frame->best_effort_timestamp;
    time_s_ = stamp == AV_NOPTS_VALUE ? frames_ * interval_s_ : seconds(stamp);
    ++frames_;
    return PendingFrame{
        {.time_s = time_s_},
        [frame, orientation = orientation_] { return Pixels{orientation.upright(to_rgb(*frame))}; },
        [frame, orientation = orientation_](int long_side) {
          return orientation.upright(to_grey(*frame, long_side));
        }};
  }

  std::size_t expected_frames() const override {
    const double frames = stream_->nb_frames > 0 ? static_cast<double>(stream_->nb_frames)
                                                 : std::round(duration_s() / interval_s_);
    return static_cast<std::size_t>(std::clamp(frames, 1.0, 1e9));
  }

 private:
  double seconds(std::int64_t stamp) const {
    const std::int64_t start = stream_->start_time == AV_NOPTS_VALUE ? 0 : stream_->start_time;
    return (static_cast<double>(stamp) - static_cast<double>(start)) * av_q2d(stream_->time_base);
  }

  /// Of the longest stream, which may be the sound. Negative if the header does not say.
  double duration_s() const { return static_cast<double>(file_->duration) / AV_TIME_BASE; }

  /// Gives the decoder the next packet, or tells it that there is none.
  void feed() {
    const Owned<AVPacket, av_packet_free> packet(av_packet_alloc());
    int status = 0;
    while ((status = av_read_frame(file_.get(), packet.get())) == 0) {
      if (const AVStream& stream = *file_->streams[packet->stream_index];
          packet->pts != AV_NOPTS_VALUE) {
        const double end = static_cast<double>(packet->pts) + static_cast<double>(packet->duration);
        read_to_s_ = std::max(read_to_s_, end * av_q2d(stream.time_base));
      }
      if ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0) {
        lost_ = true;
      } else if (packet->stream_index == stream_->index) {
        if (avcodec_send_packet(decoder_.get(), packet.get()) == 0) return;
        lost_ = true;
      }
      av_packet_unref(packet.get());
    }
    if (status != AVERROR_EOF) lost_ = true;
    avcodec_send_packet(decoder_.get(), nullptr);
  }

  void require_whole() const {
    const bool ends_early = std::max(read_to_s_, time_s_) + 3 * interval_s_ < duration_s();
    if (lost_ || ends_early || frames_ == 0) {
      throw Error("is cut off or damaged, and only {} frames could be read; copy it again",
                  frames_);
    }
  }

  Owned<AVFormatContext, avformat_close_input> file_;
  Owned<AVCodecContext, avcodec_free_context> decoder_;
  AVStream* stream_ = nullptr;
  Orientation orientation_;
  double interval_s_ = 1.0 / 30;
  double time_s_ = 0;     ///< Of the last frame.
  double read_to_s_ = 0;  ///< In any stream.
  int frames_ = 0;
  bool lost_ = false;
};

}  // namespace
}  // namespace lyco

lyco::Footage* lyco_open(const lyco::fs::path& path) { return new lyco::Video(path); }
