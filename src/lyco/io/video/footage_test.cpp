#include "lyco/io/video/footage.h"

#include <opencv2/imgproc.hpp>

#include "lyco/io/rig_file.h"
#include "lyco/testing/recording.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

class FootageTest : public FolderTest {
 protected:
  static std::vector<RecordedFrame> frames_of(const fs::path& path) {
    const std::unique_ptr<Footage> footage = open_footage(path);
    std::vector<RecordedFrame> frames;
    while (const std::optional<PendingFrame> shot = footage->next()) {
      frames.push_back({.time_s = shot->frame.time_s.value_or(0),
                        .pixels = shot->read(),
                        .depth_unit_mm = shot->frame.camera.depth_unit_mm});
    }
    return frames;
  }

  /// Twenty frames, whose top left corner grows redder.
  fs::path put_video() const {
    const auto video = create_video(at("row.mp4"), {96, 64}, 10);
    for (int i = 0; i < 20; ++i) {
      cv::Mat image = plain_image({96, 64});
      image(cv::Rect(0, 0, 32, 32)) = cv::Scalar(50 + 10 * i, 30, 30);
      video->add(image);
    }
    return at("row.mp4");
  }

  /// Twenty frames, whose depth is 5000 plus their number.
  static std::vector<RecordedFrame> numbered_frames() {
    std::vector<RecordedFrame> frames(20);
    for (int i = 0; i < 20; ++i)
      frames[i] = {1.6e9 + i / 30.0, {plain_image({64, 48}), cv::Mat(48, 64, CV_16U, 5000 + i)}};
    return frames;
  }

  void expect_each_with_its_depth(const std::vector<RecordedFrame>& recorded) const {
    write_recording(at("row.bag"), camera, recorded);
    const std::vector<RecordedFrame> frames = frames_of(at("row.bag"));
    ASSERT_EQ(frames.size(), recorded.size());
    for (int i = 0; i < std::ssize(frames); ++i) {
      EXPECT_EQ(frames[i].pixels.depth.at<std::uint16_t>(24, 32), 5000 + i);
      EXPECT_NEAR(frames[i].time_s, recorded[i].time_s, 1e-3);
    }
  }

  /// The frames that come before the Error, whose message must hold `cause`.
  static std::vector<PendingFrame> frames_before(const fs::path& path, const char* cause) {
    const std::shared_ptr<Footage> footage = open_footage(path);
    std::vector<PendingFrame> frames;
    try {
      while (const std::optional<PendingFrame> frame = footage->next())
        frames.push_back({frame->frame, [pixels = frame->read()] { return pixels; }});
      ADD_FAILURE() << "it ended as if it were whole";
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr(cause));
    }
    return frames;
  }

  Camera camera{.name = "123",
                .width = 64,
                .height = 48,
                .fx = 100,
                .fy = 101,
                .cx = 31.5,
                .cy = 23.5,
                .depth_unit_mm = 0.1};
};

TEST_F(FootageTest, AVideoGivesEveryFrameWithItsTime) {
  const std::vector<RecordedFrame> frames = frames_of(put_video());
  ASSERT_EQ(frames.size(), 20);
  EXPECT_EQ(open_footage(at("row.mp4"))->expected_frames(), 20);
  for (int i = 0; i < 20; ++i) {
    EXPECT_NEAR(frames[i].time_s, i / 10.0, 1e-6);
    EXPECT_NEAR(frames[i].pixels.colour.at<cv::Vec3b>(8, 8)[0], 50 + 10 * i, 6);
  }
}

TEST_F(FootageTest, APhonesVideoIsTurnedUpright) {
  std::string bytes = read_file(put_video());
  const cv::Mat stored = frames_of(at("row.mp4")).back().pixels.colour;
  // The whole parts of a, b, c and d in the track's matrix.
  for (const auto& [turn, matrix] : {std::pair(cv::ROTATE_90_CLOCKWISE, cv::Vec4i(0, 1, -1, 0)),
                                     {cv::ROTATE_180, {-1, 0, 0, -1}},
                                     {cv::ROTATE_90_COUNTERCLOCKWISE, {0, -1, 1, 0}}}) {
    for (int i = 0; const int offset : {44, 48, 56, 60}) {
      const int value = matrix[i++];
      bytes.replace(bytes.rfind("tkhd") + offset, 2,
                    {static_cast<char>(value < 0 ? -1 : 0), static_cast<char>(value)});
    }
    cv::Mat upright;
    cv::rotate(stored, upright, turn);
    EXPECT_EQ(cv::norm(frames_of(put("turned.MOV", bytes)).back().pixels.colour, upright), 0);
  }
}

TEST_F(FootageTest, WhatCannotBePlayedIsRefusedWithTheCause) {
  const std::string video = read_file(put_video());
  write_recording(at("whole.bag"), camera, {{1, {plain_image({64, 48})}}});
  const std::string bag = read_file(at("whole.bag"));
  for (const auto& [file, cause] :
       {std::pair(put("a.mp4", video.substr(0, video.size() / 2)), "cut off"),
        {put("b.mp4", ""), "is empty"},
        {put("c.mp4", "ffconcat version 1.0\nfile row.mp4\n"), "is not a video"},
        {put("d.bag", bag.substr(0, bag.size() / 2)), "cut off"},
        {put("e.bag", "text"), "is not a RealSense recording"},
        {put("f.db3", "SQLite format 3"), "SDK 2.58"},
        {put("g.db3", "SQLite format 3"), "ROS 2"},
        {put("h.mcap", "\x89MCAP0\r\n"), "MCAP"}}) {
    EXPECT_THAT([&] { frames_of(file); }, FailsWith(cause)) << file;
  }
}

TEST_F(FootageTest, ARecordingGivesEveryFrameWithItsOwnDepth) {
  std::vector<RecordedFrame> recorded;
  recorded.reserve(60);
  for (int i = 0; i < 60; ++i) {
    recorded.push_back(
        {1.6e9 + i / 30.0,
         {cv::Mat(48, 64, CV_8UC3, cv::Scalar(i, 0, 200)), cv::Mat(48, 64, CV_16U, 5000 + i)}});
  }
  recorded[0].pixels.depth = recorded[20].pixels.depth = recorded[30].pixels.colour = cv::Mat();
  write_recording(at("row.bag"), camera, recorded);
  EXPECT_EQ(rig_text({{open_footage(at("row.bag"))->next().value_or(PendingFrame()).frame.camera}}),
            rig_text({{camera}}));

  const std::vector<RecordedFrame> frames = frames_of(at("row.bag"));
  ASSERT_EQ(frames.size(), 59);
  for (int i = 0; const RecordedFrame& frame : frames) {
    const Pixels& pixels = frame.pixels;
    if (i == 30) ++i;
    EXPECT_NEAR(frame.time_s, recorded[i].time_s, 1e-4);
    EXPECT_EQ(pixels.colour.at<cv::Vec3b>(24, 32), cv::Vec3b(i, 0, 200));
    EXPECT_EQ(pixels.depth.at<std::uint16_t>(24, 32), i == 0 || i == 20 ? 0 : 5000 + i);
    ++i;
  }
  EXPECT_TRUE(open_footage(at("row.bag"))->next()) << "it can be left part of the way through";
}

TEST_F(FootageTest, ARecordingThatIsDamagedInsideDoesNotJustEnd) {
  camera.width = 640;
  camera.height = 480;
  cv::Mat noise(480, 640, CV_8UC3);
  cv::randu(noise, 0, 256);
  std::vector<RecordedFrame> recorded(5, {1, {noise}});
  recorded.back().pause_s = 1.5;
  write_recording(at("row.bag"), camera, recorded);
  EXPECT_EQ(frames_of(at("row.bag")).size(), 5);
  std::string bytes = read_file(at("row.bag"));
  const fs::path damaged = put("damaged.bag", bytes.replace(bytes.size() / 2, 100, 100, '\0'));
  EXPECT_THAT([&] { frames_of(damaged); }, FailsWith("has no colour for its last"));
}

TEST_F(FootageTest, RecordedDepthIsAlignedToColour) {
  cv::Mat depth = cv::Mat::zeros(48, 64, CV_16U);
  depth(cv::Rect(20, 20, 9, 9)) = 5000;
  write_recording(at("row.bag"), camera, {{1, {plain_image({64, 48}), depth}}}, 50);
  const cv::Moments found = cv::moments(frames_of(at("row.bag")).at(0).pixels.depth);
  EXPECT_NEAR(found.m10 / found.m00, 24 + 100.0 * 50 / 500, 0.6);
  EXPECT_NEAR(found.m01 / found.m00, 24, 0.6);
}

TEST_F(FootageTest, DepthStaysPairedWhenTheCamerasClockWraps) {
  std::vector<RecordedFrame> recorded = numbered_frames();
  for (int i = 0; i < 20; ++i)
    recorded[i].camera_clock_ms =
        std::fmod(4'294'967.296 + 3 + (i - 9) * 1000 / 30.0, 4'294'967.296);
  recorded[9].depth_late_ms = 4'294'967.296 - 5;
  expect_each_with_its_depth(recorded);
}

TEST_F(FootageTest, DepthStaysPairedThroughWrongStampsAndAClockThatIsSet) {
  for (const double late_ms : {-35.0, -5000.0, 70.0, 1e6}) {
    SCOPED_TRACE(late_ms);
    std::vector<RecordedFrame> recorded = numbered_frames();
    recorded[4].depth_late_ms = late_ms;
    for (int i = 12; i < 20; ++i) recorded[i].time_s += std::copysign(3600, late_ms);
    expect_each_with_its_depth(recorded);
  }
}

TEST_F(FootageTest, ARecordingKeepsItsDistortionAndEachFramesUnit) {
  camera.distortion = {-0.0625, 0.125, 0.001953125, 0, -0.03125};
  std::vector<RecordedFrame> recorded = numbered_frames();
  recorded[1].depth_unit_mm = 0.25;
  write_recording(at("row.bag"), camera, recorded);
  const std::unique_ptr<Footage> footage = open_footage(at("row.bag"));
  for (const double unit_mm : {0.1, 0.25, 0.1}) {
    const Camera read = footage->next().value_or(PendingFrame()).frame.camera;
    EXPECT_EQ(read.depth_unit_mm, unit_mm);
    EXPECT_EQ(read.distortion, camera.distortion);
  }
}

TEST_F(FootageTest, ARecordingWithoutItsIndexGivesTheFramesBeforeTheBreak) {
  camera.width = 640;
  camera.height = 480;
  cv::Mat noise(480, 640, CV_8UC3);
  cv::randu(noise, 0, 256);
  noise.rowRange(0, 100) = cv::Scalar(1, 2, 3);
  write_recording(at("row.bag"), camera, std::vector<RecordedFrame>(5, {1, {noise}}));
  const std::string whole = read_file(at("row.bag"));
  const std::string cut = whole.substr(0, whole.size() * 7 / 10);
  for (const fs::path& file :
       {put("cut.bag", cut), put("padded.bag", cut + std::string(1 << 20, 0))}) {
    const std::vector<PendingFrame> frames = frames_before(file, "cut off");
    ASSERT_EQ(frames.size(), 3) << file;
    EXPECT_EQ(cv::norm(frames.back().read().colour, noise), 0);
  }
}

TEST_F(FootageTest, TheSharedRecordingsAreAsTheirControl) {
  LYCO_NEEDS_DATA("../cases/recordings");
  const fs::path folder = public_data("../cases/recordings");
  const std::vector<RecordedFrame> control = frames_of(folder / "control.bag");
  ASSERT_EQ(control.size(), 6);
  for (const char* name : {"clock-wrap.bag", "one-early-depth-stamp.bag", "unit-changed.bag"}) {
    const std::vector<RecordedFrame> frames = frames_of(folder / name);
    ASSERT_EQ(frames.size(), 6) << name;
    for (int i = 0; i < 6; ++i) {
      EXPECT_NEAR(cv::mean(frames[i].pixels.depth)[0] * frames[i].depth_unit_mm.value_or(0),
                  cv::mean(control[i].pixels.depth)[0], 1)
          << name << i;
    }
  }
  const std::vector<PendingFrame> saved = frames_before(folder / "unindexed.bag", "cut off");
  ASSERT_EQ(saved.size(), 6);
  EXPECT_EQ(cv::norm(saved[5].read().depth, control[5].pixels.depth), 0);
  EXPECT_NEAR(saved[5].frame.time_s.value_or(0), control[5].time_s, 0.01);
  EXPECT_THAT([&] { open_footage(folder / "ros1-image-topic.bag"); }, FailsWith("ROS 1", "topics"));
}

TEST_F(FootageTest, ARealRecordingPlays) {
  LYCO_NEEDS_DATA("realsense");
  const auto frames = frames_of(public_data("realsense/single_depth_color_640x480.bag"));
  ASSERT_EQ(frames.size(), 1);
  EXPECT_EQ(frames[0].pixels.depth.size(), cv::Size(640, 480));
  EXPECT_GT(cv::countNonZero(frames[0].pixels.depth), 640 * 480 / 2);
  EXPECT_GT(frames[0].time_s, 1.4e9);
}

}  // namespace
}  // namespace lyco
