#include <opencv2/core/mat.hpp>

#include "lyco/core/error.h"
#include "lyco/io/video/modules/entries.h"
#include "lyco/io/video/modules/ffmpeg.h"

extern "C" {
#include <libavutil/opt.h>
#include <libswscale/swscale.h>
}

namespace lyco {
namespace {

void require_written(int status) {
  if (status >= 0) return;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> cause{};
  throw Error("cannot be written as a video: {}",
              av_make_error_string(cause.data(), cause.size(), status));
}

void close_output(AVFormatContext** file) {
  avio_closep(&(*file)->pb);
  avformat_free_context(*file);
}

/// What phones and browsers play: H.264 in 4:2:0, whose sides are even, with the index in front.
class H264Writer : public VideoWriter {
 public:
  H264Writer(const fs::path& path, cv::Size size, double frames_per_s) {
    av_log_set_level(AV_LOG_QUIET);
    open_encoder(size, frames_per_s);
    AVFormatContext* file = nullptr;
    const std::string url = "file:" + path.string();
    require_written(avformat_alloc_output_context2(&file, nullptr, "mp4", url.c_str()));
    file_.reset(file);
    AVStream* stream = avformat_new_stream(file, nullptr);
    avcodec_parameters_from_context(stream->codecpar, encoder_.get());
    stream->time_base = encoder_->time_base;
    av_opt_set(file->priv_data, "movflags", "faststart", 0);
    require_written(avio_open(&file->pb, url.c_str(), AVIO_FLAG_WRITE));
    require_written(avformat_write_header(file, nullptr));
  }
  H264Writer(const H264Writer&) = delete;
  H264Writer& operator=(const H264Writer&) = delete;
  ~H264Writer() override { close(); }

  void add(const cv::Mat& image) override {
    CV_Assert(image.type() == CV_8UC3 && image.cols >= encoder_->width &&
              image.rows >= encoder_->height);
    const Picture rgb = blank(AV_PIX_FMT_RGB24);
    cv::Mat pixels(rgb->height, rgb->width, CV_8UC3, rgb->data[0], rgb->linesize[0]);
    image(cv::Rect({}, pixels.size())).copyTo(pixels);
    const Picture frame = blank(encoder_->pix_fmt);
    frame->colorspace = encoder_->colorspace;
    frame->color_range = encoder_->color_range;
    require_written(sws_scale_frame(converter_.get(), frame.get(), rgb.get()));
    frame->pts = frames_++;
    require_written(encode(frame.get()));
  }

  void finish() override { require_written(close()); }

 private:
  void open_encoder(cv::Size size, double frames_per_s) {
    const AVCodec* codec = avcodec_find_encoder_by_name("libopenh264");
    if (codec == nullptr) throw Error("cannot be written, as this FFmpeg lacks OpenH264");
    encoder_.reset(avcodec_alloc_context3(codec));
    AVCodecContext& encoder = *encoder_;
    encoder.width = size.width / 2 * 2;
    encoder.height = size.height / 2 * 2;
    encoder.pix_fmt = AV_PIX_FMT_YUV420P;
    encoder.colorspace = AVCOL_SPC_BT709;
    encoder.color_primaries = AVCOL_PRI_BT709;
    encoder.color_trc = AVCOL_TRC_BT709;
    encoder.color_range = AVCOL_RANGE_MPEG;
    encoder.framerate = av_d2q(frames_per_s, 100'000);
    encoder.time_base = av_inv_q(encoder.framerate);
    encoder.gop_size = 30;
    encoder.profile = AV_PROFILE_H264_HIGH;
    // A steady quality, near a phone's. The bit rate only chooses within this range.
    encoder.qmin = 20;
    encoder.qmax = 24;
    encoder.bit_rate = std::llround(0.25 * size.area() * frames_per_s);
    encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    encoder.thread_count = 1;
    if (avcodec_open2(&encoder, codec, nullptr) < 0) {
      throw Error("cannot be written at {}x{}; H.264 takes from 16x16 to 4096x2304", size.width,
                  size.height);
    }
  }

  Picture blank(AVPixelFormat format) const {
    Picture frame(av_frame_alloc());
    frame->format = format;
    frame->width = encoder_->width;
    frame->height = encoder_->height;
    require_written(av_frame_get_buffer(frame.get(), 0));
    return frame;
  }

  /// Null ends the stream.
  int encode(const AVFrame* frame) {
    int status = avcodec_send_frame(encoder_.get(), frame);
    const Packet packet(av_packet_alloc());
    while (status >= 0 && avcodec_receive_packet(encoder_.get(), packet.get()) == 0) {
      packet->duration = 1;
      av_packet_rescale_ts(packet.get(), encoder_->time_base, file_->streams[0]->time_base);
      status = av_interleaved_write_frame(file_.get(), packet.get());
    }
    return status;
  }

  int close() {
    if (!file_) return 0;
    const int flushed = encode(nullptr);
    const int ended = av_write_trailer(file_.get());
    file_.reset();
    return std::min(flushed, ended);
  }

  Codec encoder_;
  Owned<AVFormatContext, close_output> file_;
  Owned<SwsContext, sws_free_context> converter_{sws_alloc_context()};
  std::int64_t frames_ = 0;
};

}  // namespace
}  // namespace lyco

lyco::VideoWriter* lyco_create(const lyco::fs::path& path, cv::Size size, double frames_per_s) {
  return new lyco::H264Writer(path, size, frames_per_s);
}
