#include <cmath>
#include <opencv2/imgproc.hpp>

#include "lyco/io/video/footage.h"
#include "lyco/testing/media.h"
#include "lyco/testing/support.h"

// Videos as phones and other programs save them.

namespace lyco {
namespace {

class VideoFormatTest : public FolderTest {
 protected:
  /// Frame i is grey, of brightness 20 + 3 i, with a red square at the top left.
  void put_clip(int frames = 5, cv::Size size = {96, 64}) const {
    const auto video = create_video(at("plain.mp4"), size, 30);
    for (int i = 0; i < frames; ++i) {
      cv::Mat image(size, CV_8UC3, cv::Scalar::all(20 + 3 * i));
      image(cv::Rect(0, 0, 32, 32)) = cv::Scalar(kTomato);
      video->add(image);
    }
    video->finish();
  }

  fs::path converted(const std::string& options, const std::string& name) const {
    run_ffmpeg(at(""), fmt::format("-i plain.mp4 {} {}", options, name));
    return at(name);
  }

  static std::vector<PendingFrame> all_of(const fs::path& path) {
    const std::unique_ptr<Footage> footage = open_footage(path);
    std::vector<PendingFrame> frames;
    while (const std::optional<PendingFrame> frame = footage->next()) frames.push_back(*frame);
    return frames;
  }
  static cv::Mat first_of(const fs::path& path) { return all_of(path).at(0).read().colour; }
  static double off_by(const cv::Mat& image, const cv::Vec3i& rgb = kTomato) {
    return cv::norm(cv::Vec3i(image.at<cv::Vec3b>(16, 16)) - rgb, cv::NORM_INF);
  }

  /// One frame of 10-bit BT.2020 with the light of the ordinary colour `rgb`, times `gain`, as
  /// BT.2100 and BT.2408 define it.
  fs::path put_hdr(const cv::Vec3d& rgb, const std::string& transfer, double gain = 1) const {
    cv::Vec3d light;
    cv::pow(rgb / 255, 2.4, light);
    light = cv::Matx33d(0.6274, 0.3293, 0.0433, 0.0691, 0.9195, 0.0114, 0.0164, 0.0880, 0.8956) *
            light * (203 * gain);
    const cv::Vec3d weights(0.2627, 0.6780, 0.0593);
    cv::Vec3d signal;
    for (int i = 0; i < 3; ++i) {
      const double scene = light[i] / 1000 * std::pow(weights.dot(light) / 1000, -0.2 / 1.2);
      const double power = std::pow(light[i] / 10'000, 0.1593017578125);
      signal[i] = scene < 1.0 / 12 ? std::sqrt(3 * scene)
                                   : 0.17883277 * std::log(12 * scene - 0.28466892) + 0.55991073;
      if (transfer == "smpte2084")
        signal[i] = std::pow((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power), 78.84375);
    }
    const double luma = weights.dot(signal);
    cv::Mat planes(96, 64, CV_16U, cv::Scalar(64 + 876 * luma));
    planes.rowRange(64, 80) = 512 + 896 * (signal[2] - luma) / 1.8814;
    planes.rowRange(80, 96) = 512 + 896 * (signal[0] - luma) / 1.4746;
    put("hdr.yuv", {planes.ptr<char>(), 2 * planes.total()});
    run_ffmpeg(at(""),
               "-s 64x64 -pix_fmt yuv420p10le -i hdr.yuv -c:v ffv1 -vf "
               "setparams=range=tv:colorspace=bt2020nc:color_primaries=bt2020:color_trc=" +
                   transfer + " hdr.mkv");
    return at("hdr.mkv");
  }

  static inline const cv::Vec3i kTomato{178, 89, 71};
};

TEST_F(VideoFormatTest, WhatIsWrittenIsH264WithItsIndexInFront) {
  put_clip(5, {97, 65});
  const std::string bytes = read_file(at("plain.mp4"));
  EXPECT_LT(bytes.find("avcC"), bytes.find("mdat"));
  EXPECT_EQ(first_of(at("plain.mp4")).size(), cv::Size(96, 64));
  EXPECT_LE(off_by(first_of(at("plain.mp4"))), 3);
  EXPECT_THAT([&] { create_video(at("no/folder.mp4"), {96, 64}, 30); },
              FailsWith("cannot be written"));
}

TEST_F(VideoFormatTest, TheContentSaysWhatIsAVideo) {
  put_clip(30);
  fs::copy_file(at("plain.mp4"), at("no-extension"));
  for (const fs::path& file : {converted("-c copy", "a.ts"), converted("-c copy", "a.h264"),
                               converted("-c copy", "a.flv"), at("no-extension")}) {
    EXPECT_TRUE(is_video_name(file)) << file;
    EXPECT_EQ(all_of(file).size(), 30) << file;
  }
  run_ffmpeg(at(""), "-f lavfi -i sine=d=0.1 note.m4a");
  for (const fs::path& file : {at("note.m4a"), put("code.ts", "let a = 1;"), at("missing"),
                               put("list.txt", "ffconcat version 1.0\nfile plain.mp4\n"),
                               put("zeros.bin", std::string(9000, '\0'))}) {
    EXPECT_FALSE(is_video_name(file)) << file;
  }
}

TEST_F(VideoFormatTest, TheContainersAspectCounts) {
  put_clip();
  const PendingFrame frame = all_of(converted("-c copy -aspect 2", "wide.mp4")).at(0);
  EXPECT_EQ(frame.read().colour.size(), cv::Size(128, 64));
  EXPECT_EQ(frame.read_grey(64).size(), cv::Size(64, 32));
}

TEST_F(VideoFormatTest, VideoWithoutTagsHasThePlayersColours) {
  const std::string untag =
      "setparams=colorspace=unknown:color_primaries=unknown:color_trc=unknown";
  put_clip(1, {1280, 720});
  EXPECT_LE(off_by(first_of(converted("-c:v ffv1 -vf " + untag, "hd.mkv"))), 3);
  EXPECT_LE(off_by(first_of(converted(
                "-c:v ffv1 -vf crop=640:480:0:0,scale=out_color_matrix=bt601," + untag, "sd.mkv"))),
            4);
}

TEST_F(VideoFormatTest, TenBitsAndAnUnknownCurveArePlainVideo) {
  put_clip();
  EXPECT_LE(off_by(first_of(converted("-c:v ffv1 -pix_fmt yuv422p10le", "deep.mkv"))), 3);
  EXPECT_LE(off_by(first_of(converted("-c:v ffv1 -vf setparams=color_trc=log316", "log.mkv"))), 3);
}

TEST_F(VideoFormatTest, HdrHasThePlainVideosColours) {
  for (const char* transfer : {"arib-std-b67", "smpte2084"}) {
    for (const cv::Vec3i& rgb : {kTomato, {90, 140, 60}})
      EXPECT_LE(off_by(first_of(put_hdr(rgb, transfer)), rgb), 4) << transfer << rgb;
  }
  const cv::Mat grey = all_of(put_hdr(kTomato, "arib-std-b67")).at(0).read_grey(32);
  EXPECT_EQ(grey.size(), cv::Size(32, 32));
  std::string stored = read_file(at("hdr.yuv"));
  EXPECT_NEAR(grey.at<uchar>(8, 8), cv::Mat(1, 1, CV_16U, stored.data()).at<ushort>(0) / 4.0, 0.5);

  const cv::Vec3d sunlit = first_of(put_hdr(kTomato, "arib-std-b67", 5)).at<cv::Vec3b>(8, 8);
  EXPECT_GT(sunlit[0], 230);
  EXPECT_NEAR(sunlit[0] / sunlit[1], 2, 0.1) << "a highlight keeps its hue";
}

TEST_F(VideoFormatTest, FramesHaveTheTimeOfDay) {
  put_clip(40);
  const auto time_in = [&](const std::string& tags) {
    const fs::path file = converted(
        "-c copy -movflags use_metadata_tags -metadata creation_time=2026-06-29T22:05:00Z " + tags,
        "dated.mov");
    return all_of(file).back().frame.time.value_or(Time());
  };
  EXPECT_EQ(
      format_time(time_in("-metadata com.apple.quicktime.creationdate=2026-06-30T07:04:00+0900")),
      "2026-06-30T07:04:01+09:00");
  EXPECT_EQ(format_time(time_in("-metadata com.samsung.android.utc_offset=+0900")),
            "2026-06-30T07:05:01+09:00");
  EXPECT_NEAR(time_in("").unix_s(), parse_time("2026-06-29T22:05:00Z").unix_s() + 1.3, 0.01);
  EXPECT_FALSE(all_of(at("plain.mp4")).at(0).frame.time);
}

TEST_F(VideoFormatTest, SkippingGivesTheSameFramesAsReadingAll) {
  put_clip(70);
  Random random{1};
  for (const fs::path& file :
       {at("plain.mp4"), converted("-c:v mpeg4 -bf 2 -g 9", "reordered.mp4"),
        converted("-c copy -ss 0.2 -copyinkf", "late.mkv"), converted("-c copy", "a.ts")}) {
    const std::vector<PendingFrame> frames = all_of(file);
    for (int round = 0; round < 6; ++round) {
      const std::unique_ptr<Footage> footage = open_footage(file);
      for (int gap = random.index(35), i = gap; i < std::ssize(frames);
           gap = random.index(1 + 7 * round), i += 1 + gap) {
        const PendingFrame frame = footage->skip(gap).value_or(PendingFrame());
        ASSERT_EQ(frame.frame.time_s, frames[i].frame.time_s) << file << i;
        EXPECT_EQ(cv::norm(frame.read().colour, frames[i].read().colour), 0) << file << i;
      }
    }
    EXPECT_FALSE(open_footage(file)->skip(500)) << file;
  }
}

TEST_F(VideoFormatTest, TheSharedCasesAreRight) {
  LYCO_NEEDS_DATA("../cases/video");
  const fs::path folder = public_data("../cases/video");
  for (const char* name : {"plain.ts", "row.h264", "log-transfer.mp4"}) {
    EXPECT_TRUE(is_video_name(folder / name));
    EXPECT_EQ(all_of(folder / name).size(), 5) << name;
  }
  EXPECT_LT(cv::norm(cv::mean(first_of(folder / "log-transfer.mp4")) -
                     cv::mean(first_of(folder / "plain.ts"))),
            8);
  EXPECT_EQ(first_of(folder / "container-aspect.mp4").size(), cv::Size(320, 180));
  EXPECT_LE(off_by(first_of(folder / "untagged-709.mp4")), 1);
}

}  // namespace
}  // namespace lyco
