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
    throw Error("is a damaged RealSense recording ({})", error.what());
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

/// A frame, with the time that its stamp should have had.
struct Shot {
  rs2::frame frame;
  double stamp_ms = 0;
  double unix_ms = 0;  ///< The camera's own clock starts anywhere, so the arrival stands in for it.

  bool on_camera_clock() const {
    return frame.get_frame_timestamp_domain() == RS2_TIMESTAMP_DOMAIN_HARDWARE_CLOCK;
  }
  double interval_ms() const { return 1000.0 / std::max(frame.get_profile().fps(), 1); }

  /// The camera counts microseconds in 32 bits, so its clock wraps every 71.6 minutes.
  double since_ms(const Shot& other) const {
    constexpr double kWrapMs = 4'294'967.296;
    if (on_camera_clock() != other.on_camera_clock()) return unix_ms - other.unix_ms;
    return on_camera_clock() ? std::remainder(stamp_ms - other.stamp_ms, kWrapMs)
                             : stamp_ms - other.stamp_ms;
  }

  /// How much later its stamp is than its number and `earlier` lead one to expect.
  double delay_ms(const Shot& earlier) const {
    const double frames = static_cast<double>(frame.get_frame_number()) -
                          static_cast<double>(earlier.frame.get_frame_number());
    return since_ms(earlier) - frames * interval_ms();
  }
};

/// The next few frames of a stream. A single stamp that is out of step with both neighbours is put
/// right.
class Shots {
 public:
  Shots(const fs::path& path, rs2_stream type) : stream(path, type) {}

  /// Null past the end.
  const Shot* peek(std::size_t index) {
    while (!ended_ && ahead_.size() < index + 2) fetch();
    if (index < ahead_.size()) return &ahead_[index];
    if (index == 0 && failure_) std::rethrow_exception(failure_);
    return nullptr;
  }
  void pop() { ahead_.pop_front(); }

  Stream stream;

 private:
  void fetch() {
    Shot shot;
    try {
      shot.frame = stream.next();
    } catch (const Error&) {
      failure_ = std::current_exception();  // It waits until the frames before it are taken.
    }
    ended_ = !shot.frame;
    if (ended_) return;
    shot.stamp_ms = shot.unix_ms = shot.frame.get_timestamp();
    if (shot.on_camera_clock()) set_arrival(shot);
    if (!ahead_.empty()) {
      mend(ahead_.back(), shot);
      settled_ = ahead_.back();
    }
    ahead_.push_back(std::move(shot));
  }

  /// The last frame before a break may have lost its metadata.
  void set_arrival(Shot& shot) const {
    constexpr auto kArrival = RS2_FRAME_METADATA_TIME_OF_ARRIVAL;
    if (shot.frame.supports_frame_metadata(kArrival)) {
      shot.unix_ms = static_cast<double>(shot.frame.get_frame_metadata(kArrival));
    } else if (!ahead_.empty()) {
      shot.unix_ms = ahead_.back().unix_ms + shot.since_ms(ahead_.back());
    }
  }

  void mend(Shot& shot, const Shot& following) const {
    if (!settled_ || std::abs(following.delay_ms(*settled_)) > shot.interval_ms() / 4) return;
    const double delay_ms = shot.delay_ms(*settled_);
    if (std::abs(delay_ms) < shot.interval_ms() / 2) return;
    shot.stamp_ms -= delay_ms;
    if (!shot.on_camera_clock()) shot.unix_ms = shot.stamp_ms;
  }

  std::deque<Shot> ahead_;
  std::optional<Shot> settled_;  ///< The one before the last that was fetched.
  bool ended_ = false;
  std::exception_ptr failure_;
};

/// The SDK projects with the same five numbers, in OpenCV's order, under all three names.
Intrinsics lens_from(const rs2_intrinsics& recorded) {
  Intrinsics lens{recorded.fx, recorded.fy, recorded.ppx, recorded.ppy};
  if (recorded.model == RS2_DISTORTION_BROWN_CONRADY ||
      recorded.model == RS2_DISTORTION_MODIFIED_BROWN_CONRADY ||
      recorded.model == RS2_DISTORTION_INVERSE_BROWN_CONRADY) {
    std::ranges::copy(recorded.coeffs, lens.distortion.begin());
  }
  return lens;
}

class Recording : public Footage {
 public:
  explicit Recording(const fs::path& path) : colour_(path, RS2_STREAM_COLOR) {
    const Stream& colour = colour_.stream;
    if (!colour.has(RS2_STREAM_COLOR)) throw Error("holds no colour; record that stream too");
    const rs2::video_stream_profile profile = colour.profile(RS2_STREAM_COLOR);
    const Intrinsics lens = lens_from(profile.get_intrinsics());
    camera_.width = profile.width();
    camera_.height = profile.height();
    if (lens.fx > 0 && lens.fy > 0) set_lens(camera_, lens);
    if (colour.playback().supports(RS2_CAMERA_INFO_SERIAL_NUMBER)) {
      camera_.name = colour.playback().get_info(RS2_CAMERA_INFO_SERIAL_NUMBER);
    }
    const std::chrono::duration<double> duration = colour.playback().get_duration();
    expected_frames_ =
        static_cast<std::size_t>(std::max(duration.count() * profile.fps(), 0.0)) + 1;
    if (!colour.has(RS2_STREAM_DEPTH)) return;

    depth_ = std::make_unique<Shots>(path, RS2_STREAM_DEPTH);
    set_depth_unit(depth_->stream.sensor().get_option(RS2_OPTION_DEPTH_UNITS));
  }

  std::optional<PendingFrame> next() override {
    return with_sdk([&]() -> std::optional<PendingFrame> {
      const Shot* first = colour_.peek(0);
      if (first == nullptr) return std::nullopt;
      const Shot colour = *first;
      colour_.pop();
      const cv::Mat depth = depth_ ? aligned_depth(colour) : cv::Mat();
      return PendingFrame{
          {.time_s = colour.unix_ms / 1000, .camera = camera_},
          [frame = colour.frame, map = depth] { return Pixels{to_rgb(frame), map}; }};
    });
  }

  std::size_t expected_frames() const override { return expected_frames_; }

 private:
  /// The unit is a float in metres, and so a little off its round value.
  void set_depth_unit(float metres) {
    if (metres > 0) camera_.depth_unit_mm = std::round(metres * 1e9) / 1e6;
  }

  /// Tells the SDK how the sensor of one playback stands to that of the other.
  void link_playbacks() const {
    const rs2::stream_profile colour = colour_.stream.profile(RS2_STREAM_COLOR);
    depth_->stream.profile(RS2_STREAM_DEPTH)
        .register_extrinsics_to(colour,
                                colour_.stream.profile(RS2_STREAM_DEPTH).get_extrinsics_to(colour));
  }

  static bool taken_together(const Shot& depth, const Shot& colour) {
    return std::abs(depth.since_ms(colour)) <= 0.75 * depth.interval_ms();
  }

  /// The depth frame that is nearest in time; those before it are dropped. Until one fits, this
  /// looks past frames that are farther, as the clock may have been set back.
  const Shot* nearest_depth(const Shot& colour) {
    constexpr std::size_t kLookAhead = 8;
    const Shot* nearest = depth_->peek(0);
    for (std::size_t ahead = 1; nearest != nullptr && ahead <= kLookAhead; ++ahead) {
      const Shot* later = depth_->peek(ahead);
      if (later == nullptr) break;
      if (std::abs(later->since_ms(colour)) <= std::abs(nearest->since_ms(colour))) {
        for (; ahead > 0; --ahead) depth_->pop();
        nearest = later;
      } else if (taken_together(*nearest, colour)) {
        break;
      }
    }
    // Depth that has run out is an Error, if it did so long before the recording's end.
    if (nearest != nullptr && depth_->peek(1) == nullptr && !taken_together(*nearest, colour) &&
        nearest->since_ms(colour) < 0) {
      depth_->pop();
      return depth_->peek(0);
    }
    return nearest;
  }

  /// All holes if no depth frame was taken with this one, as happens while a camera starts.
  cv::Mat aligned_depth(const Shot& shot) {
    const rs2::video_frame colour = shot.frame;
    const Shot* nearest = nearest_depth(shot);
    if (nearest == nullptr || !taken_together(*nearest, shot))
      return cv::Mat::zeros(colour.get_height(), colour.get_width(), CV_16U);
    if (!std::exchange(linked_, true)) link_playbacks();
    set_depth_unit(rs2::depth_frame(nearest->frame).get_units());
    const rs2::filter bundle([&](const rs2::frame& depth, const rs2::frame_source& source) {
      source.frame_ready(source.allocate_composite_frame({depth, colour}));
    });
    const rs2::frameset pair = bundle.process(nearest->frame);
    return view(align_.process(pair).get_depth_frame(), CV_16U).clone();
  }

  Shots colour_;
  std::unique_ptr<Shots> depth_;
  Camera camera_;
  std::size_t expected_frames_ = 1;
  bool linked_ = false;
  rs2::align align_{RS2_STREAM_COLOR};
};

}  // namespace
}  // namespace lyco

lyco::Footage* lyco_open(const lyco::fs::path& path) {
  return lyco::with_sdk([&] { return new lyco::Recording(path); });
}
