#include <chrono>
#include <condition_variable>
#include <deque>
#include <librealsense2/rs.hpp>
#include <map>
#include <mutex>
#include <opencv2/imgproc.hpp>

#include "lyco/core/camera.h"
#include "lyco/core/error.h"
#include "lyco/io/video/modules/entries.h"

namespace lyco {
namespace {

using namespace std::chrono_literals;

/// The streams of a whole recording stop within this time of each other.
constexpr auto kMaxRunOut = 1s;

/// Each playback has its own. Closing the last one takes the SDK two seconds, so one more stays
/// open.
rs2::context new_context() {
  constexpr const char* kNoNetworkCameras = R"({"dds": false})";
  static const rs2::context kKeptOpen(kNoNetworkCameras);
  return {kNoNetworkCameras};
}

template <typename Body>
auto with_sdk(const Body& body) {
  try {
    return body();
  } catch (const rs2::error& error) {
    throw Error("is not a RealSense recording, or is cut off or damaged ({})", error.what());
  }
}

/// Every frame of one stream, in turn. The SDK's pipeline drops frames while it starts and while it
/// pairs them, so each stream has a playback of its own, which waits for its reader.
class Stream {
 public:
  Stream(const fs::path& path, rs2_stream type)
      : type_(type), playback_(context_.load_device(fs::absolute(path).string())) {
    playback_.set_real_time(false);
    for (const rs2::sensor& sensor : playback_.query_sensors()) {
      for (const rs2::stream_profile& profile : sensor.get_stream_profiles()) {
        profiles_.try_emplace(profile.stream_type(), profile);
        if (profile.stream_type() == type && !sensor_) sensor_ = sensor;
      }
    }
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() {
    end();
    try {
      if (started_) playback_.stop();
    } catch (const rs2::error&) {  // NOLINT(bugprone-empty-catch): nothing more is wanted of it.
    }
  }

  bool has(rs2_stream type) const { return profiles_.contains(type); }
  rs2::video_stream_profile profile(rs2_stream type) const {
    return profiles_.at(type).as<rs2::video_stream_profile>();
  }
  const rs2::sensor& sensor() const { return sensor_; }
  const rs2::playback& playback() const { return playback_; }

  /// An empty frame after the last.
  rs2::frame next() {
    if (!std::exchange(started_, true)) start();
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return ended_ || !waiting_.empty(); });
    if (waiting_.empty()) {
      require_whole();
      return {};
    }
    rs2::frame frame = std::move(waiting_.front());
    waiting_.pop_front();
    changed_.notify_all();
    return frame;
  }

 private:
  void start() {
    playback_.set_status_changed_callback([this](rs2_playback_status status) {
      if (status == RS2_PLAYBACK_STATUS_STOPPED) end();
    });
    sensor_.open(profile(type_));
    sensor_.start([this](rs2::frame frame) {
      frame.keep();
      const std::chrono::nanoseconds position(playback_.get_position());
      std::unique_lock lock(mutex_);
      position_ = position;
      waiting_.push_back(std::move(frame));
      changed_.notify_all();
      changed_.wait(lock, [&] { return ended_ || waiting_.size() < 3; });
    });
  }

  /// At a damaged place, the SDK stops as if at the end. Depth may be absent from the start.
  void require_whole() const {
    const std::chrono::duration<double> unplayed =
        playback_.get_duration() - position_.value_or(0ns);
    if (position_ ? unplayed > kMaxRunOut : type_ == RS2_STREAM_COLOR) {
      throw Error("has no {} for its last {:.0f} s: it is damaged, or the camera dropped out",
                  type_ == RS2_STREAM_COLOR ? "colour" : "depth", unplayed.count());
    }
  }

  void end() {
    const std::scoped_lock lock(mutex_);
    ended_ = true;
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<rs2::frame> waiting_;
  std::optional<std::chrono::nanoseconds> position_;  ///< Of the last frame played.
  bool ended_ = false;
  bool started_ = false;
  rs2_stream type_;
  rs2::context context_ = new_context();
  rs2::playback playback_;
  rs2::sensor sensor_;
  std::map<rs2_stream, rs2::stream_profile> profiles_;
};

cv::Mat view(const rs2::video_frame& frame, int type) {
  const cv::Size size(frame.get_width(), frame.get_height());
  const int stride = frame.get_stride_in_bytes();
  if (stride < size.width * CV_ELEM_SIZE(type) ||
      frame.get_data_size() < std::int64_t{stride} * size.height) {
    throw Error("is damaged");
  }
  return {size, type, const_cast<void*>(frame.get_data()), static_cast<std::size_t>(stride)};
}

cv::Mat to_rgb(const rs2::video_frame& frame) {
  const auto converted = [&](int type, cv::ColorConversionCodes code) {
    cv::Mat rgb;
    cv::cvtColor(view(frame, type), rgb, code);
    return rgb;
  };
  const rs2_format format = frame.get_profile().format();
  if (format == RS2_FORMAT_RGB8) return view(frame, CV_8UC3).clone();
  if (format == RS2_FORMAT_BGR8) return converted(CV_8UC3, cv::COLOR_BGR2RGB);
  if (format == RS2_FORMAT_RGBA8) return converted(CV_8UC4, cv::COLOR_RGBA2RGB);
  if (format == RS2_FORMAT_BGRA8) return converted(CV_8UC4, cv::COLOR_BGRA2RGB);
  if (format == RS2_FORMAT_YUYV) return converted(CV_8UC2, cv::COLOR_YUV2RGB_YUYV);
  if (format == RS2_FORMAT_UYVY) return converted(CV_8UC2, cv::COLOR_YUV2RGB_UYVY);
  throw Error("has colour in the format {}; record it as RGB8", rs2_format_to_string(format));
}

/// Since 1970. The camera's own clock starts anywhere, so for it the time of arrival stands in.
double time_ms(const rs2::frame& frame) {
  if (frame.get_frame_timestamp_domain() == RS2_TIMESTAMP_DOMAIN_HARDWARE_CLOCK &&
      frame.supports_frame_metadata(RS2_FRAME_METADATA_TIME_OF_ARRIVAL)) {
    return static_cast<double>(frame.get_frame_metadata(RS2_FRAME_METADATA_TIME_OF_ARRIVAL));
  }
  return frame.get_timestamp();
}

double apart_ms(const rs2::frame& a, const rs2::frame& b) {
  const bool one_clock = a.get_frame_timestamp_domain() == b.get_frame_timestamp_domain();
  return std::abs(one_clock ? a.get_timestamp() - b.get_timestamp() : time_ms(a) - time_ms(b));
}

class Recording : public Footage {
 public:
  explicit Recording(const fs::path& path) : colour_(path, RS2_STREAM_COLOR) {
    if (!colour_.has(RS2_STREAM_COLOR)) throw Error("holds no colour; record that stream too");
    const rs2::video_stream_profile profile = colour_.profile(RS2_STREAM_COLOR);
    const rs2_intrinsics lens = profile.get_intrinsics();
    camera_.width = profile.width();
    camera_.height = profile.height();
    if (lens.fx > 0 && lens.fy > 0) set_lens(camera_, {lens.fx, lens.fy, lens.ppx, lens.ppy});
    if (colour_.playback().supports(RS2_CAMERA_INFO_SERIAL_NUMBER)) {
      camera_.name = colour_.playback().get_info(RS2_CAMERA_INFO_SERIAL_NUMBER);
    }
    const std::chrono::duration<double> duration = colour_.playback().get_duration();
    expected_frames_ =
        static_cast<std::size_t>(std::max(duration.count() * profile.fps(), 0.0)) + 1;
    if (!colour_.has(RS2_STREAM_DEPTH)) return;

    depth_ = std::make_unique<Stream>(path, RS2_STREAM_DEPTH);
    // The unit is a float in metres, and so a little off its round value.
    camera_.depth_unit_mm =
        std::round(depth_->sensor().get_option(RS2_OPTION_DEPTH_UNITS) * 1e9) / 1e6;
  }

  std::optional<PendingFrame> next() override {
    return with_sdk([&]() -> std::optional<PendingFrame> {
      const rs2::frame colour = colour_.next();
      if (!colour) return std::nullopt;
      const cv::Mat depth = depth_ ? aligned_depth(colour) : cv::Mat();
      return PendingFrame{{.time_s = time_ms(colour) / 1000, .camera = camera_},
                          [frame = colour, map = depth] { return Pixels{to_rgb(frame), map}; }};
    });
  }

  std::size_t expected_frames() const override { return expected_frames_; }

 private:
  /// Tells the SDK how the sensor of one playback stands to that of the other.
  void link_playbacks() const {
    const rs2::stream_profile colour = colour_.profile(RS2_STREAM_COLOR);
    depth_->profile(RS2_STREAM_DEPTH)
        .register_extrinsics_to(colour,
                                colour_.profile(RS2_STREAM_DEPTH).get_extrinsics_to(colour));
  }

  /// From the depth frame that is nearest in time. All holes if none was taken with this one, as
  /// happens while a camera starts.
  cv::Mat aligned_depth(const rs2::video_frame& colour) {
    if (!nearest_) {
      nearest_ = depth_->next();
      following_ = depth_->next();
      if (nearest_) link_playbacks();
    }
    while (following_ && apart_ms(following_, colour) <= apart_ms(nearest_, colour)) {
      nearest_ = std::exchange(following_, depth_->next());
    }
    if (!nearest_ || apart_ms(nearest_, colour) * nearest_.get_profile().fps() > 750) {
      return cv::Mat::zeros(colour.get_height(), colour.get_width(), CV_16U);
    }
    const rs2::filter bundle([&](const rs2::frame& depth, const rs2::frame_source& source) {
      source.frame_ready(source.allocate_composite_frame({depth, colour}));
    });
    const rs2::frameset pair = bundle.process(nearest_);
    return view(align_.process(pair).get_depth_frame(), CV_16U).clone();
  }

  Stream colour_;
  std::unique_ptr<Stream> depth_;
  Camera camera_;
  std::size_t expected_frames_ = 1;
  rs2::frame nearest_;
  rs2::frame following_;
  rs2::align align_{RS2_STREAM_COLOR};
};

}  // namespace
}  // namespace lyco

lyco::Footage* lyco_open(const lyco::fs::path& path) {
  return lyco::with_sdk([&] { return new lyco::Recording(path); });
}
