#include "lyco/sources/inputs.h"

#include <opencv2/imgcodecs.hpp>

#include "lyco/io/image/image_file.h"
#include "lyco/io/video/footage.h"
#include "lyco/sources/frame_source.h"
#include "lyco/sources/photo_source.h"
#include "lyco/sources/survey_source.h"
#include "lyco/testing/media.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

class GatherTest : public FolderTest {
 protected:
  void put_all(std::initializer_list<const char*> names) const {
    for (const char* name : names) put(fs::path("in") / name, jpeg);
  }
  std::vector<std::string> gathered(const std::vector<fs::path>& more = {}) {
    std::vector<fs::path> inputs{at("in")};
    inputs.insert(inputs.end(), more.begin(), more.end());
    std::vector<std::string> names;
    for (const InputFile& file : gather_photos(inputs, {}, {}, progress))
      names.push_back(file.name);
    return names;
  }
  static std::vector<std::string> times_in(const SurveySource& source) {
    std::vector<std::string> times;
    FrameSource frames(source.files, {});
    while (std::optional<PendingFrame> pending = frames.next()) {
      source.place(pending->frame);
      times.push_back(format_time(pending->frame.time.value_or(Time())));
    }
    return times;
  }

  std::string jpeg = encode_image(plain_image({32, 32}), ".jpg");
};

TEST_F(GatherTest, ThumbnailAndBinFoldersAreLeftOutWithANote) {
  put_all({"row.jpg", "@eaDir/row.jpg/SYNOPHOTO_THUMB_XL.jpg", "#recycle/old.jpg",
           "$RECYCLE.BIN/S-1/$R1.jpg", "@Recycle/a.jpg", "__MACOSX/row.jpg", "#snapshot/1/row.jpg",
           "GOPR1.THM", "row.jpg_original", "row.jpg.bak"});
  EXPECT_THAT(gathered(), ElementsAre("row.jpg"));
  EXPECT_THAT(progress.notes, Contains(HasSubstr("6 thumbnail or bin folders")));
  EXPECT_THAT(progress.warnings, IsEmpty());
}

TEST_F(GatherTest, AFileThatLinksLeadToCountsOnceUnderItsOwnName) {
  put_all({"week/a.jpg", "../elsewhere/b.jpg"});
  fs::create_directory_symlink("week", at("in/latest"));
  fs::create_symlink("week/a.jpg", at("in/best.jpg"));
  for (const char* name : {"in/x", "in/y"}) fs::create_directory_symlink(at("elsewhere"), at(name));
  fs::create_directory_symlink("in", at("again"));
  EXPECT_THAT(gathered(), ElementsAre("week/a.jpg", "x/b.jpg"));
  EXPECT_THAT(progress.notes, Contains(HasSubstr("3 linked duplicates")));
  EXPECT_THAT(gathered({at("again")}), ElementsAre("week/a.jpg", "x/b.jpg"));
}

TEST_F(GatherTest, OneShotInSeveralFilesCountsOnce) {
  put_all({"a.JPG", "a.CR2", "alone.dng", "IMG_1.JPG", "IMG_E1.JPG", "other.jpg"});
  for (const char* name : {"in/b.heic", "in/other.heic"})
    fs::copy_file(test_file("p3.heic"), at(name));
  fs::copy_file(test_file("p3.jpg"), at("in/b.jpg"));
  EXPECT_THAT(gathered(),
              ElementsAre("IMG_E1.JPG", "a.JPG", "alone.dng", "b.jpg", "other.heic", "other.jpg"));
  EXPECT_THAT([&] { read_image(at("in/alone.dng")); }, FailsWith("raw file"));
}

TEST_F(GatherTest, APictureWithoutAnExtensionAndEachPageOfAStackAreImages) {
  put_all({"photo"});
  cv::imwrite(at("in/stack.tif").string(), std::vector(3, plain_image({8, 8})));
  EXPECT_THAT(gathered(), ElementsAre("photo", "stack.tif#0", "stack.tif#1", "stack.tif#2"));
}

TEST_F(GatherTest, VideosWithAPhotoAmongThemAreSurveyedWithTheirDates) {
  create_video(at("plain.mp4"), {32, 32}, 30)->add(plain_image({32, 32}));
  put_all({"label.jpg", "IMG_7.JPG", "IMG_7.MOV"});
  run_ffmpeg(at(""),
             "-i plain.mp4 -c copy -movflags use_metadata_tags -metadata "
             "com.apple.quicktime.creationdate=2026-06-30T07:04:00+0900 in/row1.mov");
  const SurveySource source = open_survey_source(at("in"), {}, progress);
  EXPECT_THAT(source.rows, ElementsAre("row1"));
  EXPECT_THAT(times_in(source), ElementsAre("2026-06-30T07:04:00+09:00"));
  EXPECT_THAT(progress.notes, Contains(HasSubstr("Left out 2 images")));
}

TEST_F(GatherTest, APhotosTimeStandsWhereTheTableHasNone) {
  put("in/a.jpg", dated_jpeg(jpeg, "2026:06:30"));
  put("in/frames.csv", "color,row,position_mm,time\na.jpg,1,0,\na.jpg,1,100,2026-07-01T08:00\n");
  EXPECT_THAT(times_in(open_survey_source(at("in"), {}, progress)),
              ElementsAre("2026-06-30T12:00:00", "2026-07-01T08:00:00"));
}

TEST_F(GatherTest, ASurveyOfAnotherRobotsLogNamesItsFormatFirst) {
  EXPECT_THAT([&] { open_survey_source(put("a.mcap", "\x89MCAP0\r\n"), {}, progress); },
              FailsWith("a.mcap", "MCAP", "ROS 2"));
}

TEST_F(GatherTest, TheSharedFileServersFolderHasOnePhoto) {
  LYCO_NEEDS_DATA("../cases/images/nas");
  EXPECT_EQ(gather_files({public_data("../cases/images/nas")}, progress).size(), 1);
  EXPECT_THAT(progress.notes, ElementsAre(HasSubstr("@eaDir")));
}

}  // namespace
}  // namespace lyco
