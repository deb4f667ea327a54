#include <algorithm>
#include <ctime>
#include <fstream>
#include <opencv2/imgproc.hpp>

#include "lyco/core/error.h"
#include "lyco/core/threads.h"
#include "lyco/io/image/exif.h"
#include "lyco/io/video/modules/colours.h"
#include "lyco/io/video/modules/entries.h"
#include "lyco/io/video/modules/framing.h"

namespace lyco {
namespace {

/// Null if there is none. A song's cover is no video.
AVStream* video_stream(const Container& file) {
  const int index = av_find_best_stream(file.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  if (index < 0 || (file->streams[index]->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0)
    return nullptr;
  return file->streams[index];
}

/// Apple writes the local time with its zone. Others write UTC, to which Samsung adds the zone;
/// without one, this computer's stands in, so that a morning in Asia is not dated the day before.
std::optional<Time> creation_time(const Container& file) {
  const auto tag = [&](const char* key) -> std::string {
    const AVDictionaryEntry* entry = av_dict_get(file->metadata, key, nullptr, 0);
    return entry == nullptr ? "" : entry->value;
  };
  if (const auto local = camera_time(tag("com.apple.quicktime.creationdate"))) return local;
  const std::optional<Time> created = camera_time(tag("creation_time"));
  if (!created || created->utc_offset_s != 0) return created;
  const auto seconds = static_cast<std::time_t>(created->unix_s());
  std::tm fields{};
  if (strptime(tag("com.samsung.android.utc_offset").c_str(), "%z", &fields) == nullptr)
    localtime_r(&seconds, &fields);
  return Time::at(created->unix_s(), static_cast<int>(fields.tm_gmtoff));
}

/// As players do, this takes high definition without a tag to be BT.709. MPEG-4 Part 2 cannot be
/// tagged by OpenCV, its commonest writer, which uses BT.601 at every size.
void assume_matrix(AVFrame& frame, AVCodecID codec) {
  const auto [shorter, longer] = std::minmax(frame.width, frame.height);
  if (frame.colorspace != AVCOL_SPC_UNSPECIFIED || codec == AV_CODEC_ID_MPEG4) return;
  if (longer >= 1280 || shorter > 576) frame.colorspace = AVCOL_SPC_BT709;
  if (frame.color_primaries == AVCOL_PRI_BT2020) frame.colorspace = AVCOL_SPC_BT2020_NCL;
}

cv::Size square_size(const AVFrame& frame) {
  const double aspect = av_q2d(frame.sample_aspect_ratio);
  return {aspect > 0.25 && aspect < 4 ? std::max(cvRound(frame.width * aspect), 1) : frame.width,
          frame.height};
}

cv::Mat in_square_pixels(const AVFrame& frame) {
  cv::Mat image = to_rgb(frame);
  if (const cv::Size size = square_size(frame); size != image.size())
    cv::resize(image, image, size, 0, 0, cv::INTER_CUBIC);
  return image;
}

/// When each frame is shown, and each keyframe, in order and without decoding any.
struct Timetable {
  std::vector<std::int64_t> frames;
  std::vector<std::int64_t> keyframes;

  /// Empty unless each packet is sure to be one frame with a time.
  static Timetable of(const fs::path& path, const AVStream& video) {
    std::ifstream bytes(path, std::ios::binary);
    const Container file(bytes);
    const std::string_view name = file.get() == nullptr ? "" : file->iformat->name;
    if (video.codecpar->field_order > AV_FIELD_PROGRESSIVE ||
        (!name.starts_with("mov,") && !name.starts_with("matroska"))) {
      return {};
    }
    Timetable table;
    for (const Packet packet(av_packet_alloc()); av_read_frame(file.get(), packet.get()) == 0;
         av_packet_unref(packet.get())) {
      if (packet->stream_index != video.index || (packet->flags & AV_PKT_FLAG_DISCARD) != 0)
        continue;
      if (packet->pts == AV_NOPTS_VALUE) return {};
      table.frames.push_back(packet->pts);
      if ((packet->flags & AV_PKT_FLAG_KEY) != 0) table.keyframes.push_back(packet->pts);
    }
    std::ranges::sort(table.frames);
    std::ranges::sort(table.keyframes);
    if (std::ranges::adjacent_find(table.frames) != table.frames.end()) return {};
    return table;
  }
};

class Video : public Footage {
 public:
  explicit Video(const fs::path& path) : path_(path), bytes_(path, std::ios::binary) {
    if (!bytes_.is_open()) throw Error("cannot be read: no permission, or no such file");
    if (file_.get() == nullptr || avformat_find_stream_info(file_.get(), nullptr) < 0) {
      throw Error("is not a video, or is cut off before its index; copy it from the camera again");
    }
    stream_ = video_stream(file_);
    if (stream_ == nullptr) throw Error("holds no pictures, or is cut off");
    framing_ = Framing(SideData::of(*stream_->codecpar));
    created_ = creation_time(file_);
    const double rate = av_q2d(av_guess_frame_rate(file_.get(), stream_, nullptr));
    if (rate > 0) interval_s_ = 1 / rate;
    decoder_ = open_decoder(*stream_, std::max(thread_limit() / 4, 1));  // Its share of the work.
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
    stamp_ = frame->best_effort_timestamp;
    time_s_ = stamp_ == AV_NOPTS_VALUE ? frames_ * interval_s_ : seconds(stamp_);
    ++frames_;
    framing_.crop(*frame);
    frame->sample_aspect_ratio = av_guess_sample_aspect_ratio(file_.get(), stream_, frame.get());
    assume_matrix(*frame, decoder_->codec_id);
    return PendingFrame{
        {.time_s = time_s_, .time = clock_time()},
        [frame, framing = framing_] { return Pixels{framing.upright(in_square_pixels(*frame))}; },
        [frame, framing = framing_](int long_side) {
          const cv::Size size = square_size(*frame);
          const double scale = std::min(1.0, 1.0 * long_side / std::max(size.width, size.height));
          return framing.upright(to_grey(*frame, scale_size(size, scale)));
        }};
  }

  std::optional<PendingFrame> skip(int frames) override {
    if (frames > 0 && frames_ == 0) return next() ? skip(frames - 1) : std::nullopt;
    if (frames == 0) return next();
    if (!timetable_) timetable_ = Timetable::of(path_, *stream_);
    const auto& [shown, keyframes] = *timetable_;
    const auto last = std::ranges::lower_bound(shown, stamp_);
    if (shown.end() - last <= frames + 1 || *last != stamp_) return Footage::skip(frames);

    wanted_ = last[frames + 1];
    const auto after = std::ranges::upper_bound(keyframes, wanted_);
    if (after != keyframes.begin() && after[-1] > latest_fed_) {
      resume_at_ = after[-1];
      avcodec_flush_buffers(decoder_.get());
    }
    std::optional<PendingFrame> frame = next();
    while (frame && stamp_ < wanted_) frame = next();
    return frame;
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

  std::optional<Time> clock_time() const {
    if (!created_ || !created_->day_s || std::abs(time_s_) > kSecondsPerDay) return created_;
    Time time = Time::at(created_->unix_s() + time_s_, created_->utc_offset_s.value_or(0));
    time.utc_offset_s = created_->utc_offset_s;
    return time;
  }

  /// Of the longest stream, which may be the sound. Negative if the header does not say.
  double duration_s() const { return static_cast<double>(file_->duration) / AV_TIME_BASE; }

  /// Gives the decoder the next packet, or tells it that there is none.
  void feed() {
    const Packet packet(av_packet_alloc());
    int status = 0;
    while ((status = av_read_frame(file_.get(), packet.get())) == 0) {
      if (const AVStream& stream = *file_->streams[packet->stream_index];
          packet->pts != AV_NOPTS_VALUE) {
        const double end = static_cast<double>(packet->pts) + static_cast<double>(packet->duration);
        read_to_s_ = std::max(read_to_s_, end * av_q2d(stream.time_base));
      }
      if ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0) {
        lost_ = true;
      } else if (packet->stream_index == stream_->index && send(*packet)) {
        return;
      }
      av_packet_unref(packet.get());
    }
    if (status != AVERROR_EOF) lost_ = true;
    avcodec_send_packet(decoder_.get(), nullptr);
  }

  /// False if the packet is passed over, or damaged.
  bool send(const AVPacket& packet) {
    if (resume_at_ && packet.pts != *resume_at_) return false;
    resume_at_.reset();
    latest_fed_ = std::max(latest_fed_, packet.pts);
    // In HEVC, a frame that is marked as no reference may still be one for a higher layer.
    const bool unwanted = packet.pts < wanted_ && decoder_->codec_id == AV_CODEC_ID_H264;
    decoder_->skip_frame = unwanted ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
    const bool sent = avcodec_send_packet(decoder_.get(), &packet) == 0;
    lost_ |= !sent;
    return sent;
  }

  void require_whole() const {
    const bool ends_early = std::max(read_to_s_, time_s_) + 3 * interval_s_ < duration_s();
    if (lost_ || ends_early || frames_ == 0) {
      throw Error("is cut off or damaged, and only {} frames could be read; copy it again",
                  frames_);
    }
  }

  fs::path path_;
  std::ifstream bytes_;
  Container file_{bytes_};
  Codec decoder_;
  AVStream* stream_ = nullptr;
  Framing framing_;
  std::optional<Time> created_;
  double interval_s_ = 1.0 / 30;
  double time_s_ = 0;     ///< Of the last frame.
  double read_to_s_ = 0;  ///< In any stream.
  int frames_ = 0;
  bool lost_ = false;

  // For skipping. Times are in the stream's units, and AV_NOPTS_VALUE comes before all.
  std::optional<Timetable> timetable_;
  std::int64_t stamp_ = AV_NOPTS_VALUE;  ///< Of the last frame.
  std::int64_t latest_fed_ = AV_NOPTS_VALUE;
  std::int64_t wanted_ = AV_NOPTS_VALUE;
  std::optional<std::int64_t> resume_at_;  ///< The keyframe before which nothing is decoded.
};

}  // namespace
}  // namespace lyco

lyco::Footage* lyco_open(const lyco::fs::path& path) { return new lyco::Video(path); }

bool lyco_holds_video(const lyco::fs::path& path) {
  std::ifstream bytes(path, std::ios::binary);
  const lyco::Container file(bytes);
  if (file.get() == nullptr || file->probe_score <= AVPROBE_SCORE_RETRY) return false;
  const std::string_view format = file->iformat->name;
  const bool is_still = format.ends_with("_pipe") || format == "ico";
  return !is_still && avformat_find_stream_info(file.get(), nullptr) >= 0 &&
         lyco::video_stream(file) != nullptr;
}
