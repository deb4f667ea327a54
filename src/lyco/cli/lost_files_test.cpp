#include "lyco/io/image/image_file.h"
#include "lyco/io/json.h"
#include "lyco/io/table/sheet.h"
#include "lyco/testing/media.h"
#include "lyco/testing/support.h"

// No file is lost, and no odd file ends a run.

namespace lyco {
namespace {

class LostFilesTest : public FolderTest {
 protected:
  Exited lyco(const std::string& arguments, const std::string& prefix = "") const {
    return run_lyco(at(""), arguments + " --model classical", prefix);
  }
  std::string text(const fs::path& name) const { return read_file(at(name)); }

  /// A run of four frames, which have `day` in their EXIF data.
  void put_run(const fs::path& folder, std::uint64_t seed, const char* day = "2026:06:01") const {
    Random random{seed};
    const cv::Mat row = draw_scene({320, 120}, 4, random).image;
    std::string table = "color,row,position_mm\n";
    for (int i = 0; i < 4; ++i) {
      const std::string name = fmt::format("{}.jpg", i);
      put(folder / name, dated_jpeg(encode_image(row.colRange(40 * i, 40 * i + 200), ".jpg"), day));
      table += fmt::format("{},1,{}\n", name, 100 * i);
    }
    put(folder / "frames.csv", table);
  }
};

TEST_F(LostFilesTest, AUsersFileAmongLycosPicturesStays) {
  put_run("run", 1);
  for (const auto& [command, folder] : {std::pair("detect", "overlays"), {"survey", "pictures"}}) {
    const std::string line = fmt::format("{0} run --out {0} --{1} ", command, folder);
    ASSERT_EQ(lyco(line + "all").status, 0);
    const fs::path mine = put(fs::path(command) / folder / "mine.jpg", "mine");
    for (const char* share : {"all", "none", "none"}) EXPECT_EQ(lyco(line + share).status, 0);
    EXPECT_THAT(std::vector<fs::path>(fs::directory_iterator(mine.parent_path()), {}),
                ElementsAre(mine));
  }
}

TEST_F(LostFilesTest, AnotherNightOrAShardNeedsOverwrite) {
  put_run("run", 1);
  put_run("later", 2);
  ASSERT_EQ(lyco("survey run --out out").status, 0);
  const std::string first = text("out/fruit.csv");
  const auto expect_refused = [&](const std::string& arguments) {
    const Exited run = lyco(arguments);
    EXPECT_EQ(run.status, 1) << arguments;
    EXPECT_THAT(run.err, HasSubstr("--overwrite")) << arguments;
  };
  expect_refused("survey later --out out");
  expect_refused("survey run --shard 1/2 --out out");
  put_run("run", 3);
  expect_refused("survey run --out out");
  EXPECT_EQ(text("out/fruit.csv"), first);
  EXPECT_EQ(lyco("survey later --out out --overwrite").status, 0);
  EXPECT_EQ(lyco("survey ./later/frames.csv --out out --min-score 0.6").status, 0);

  lyco("detect run --shard 1/2 --out shards/1");
  expect_refused("detect run --shard 2/2 --out shards/1");
  lyco("detect run --shard 2/2 --out shards/2 --overwrite");
  lyco("detect later --out photos");
  EXPECT_THAT(run_lyco(at(""), "merge shards --out photos").err, HasSubstr("--overwrite"));
  EXPECT_EQ(run_lyco(at(""), "merge shards --out photos --overwrite").status, 0);
  EXPECT_EQ(lyco("detect run --out photos").status, 0);
}

TEST_F(LostFilesTest, AFolderThatHasGrownIsStillTheSameInput) {
  const auto put_photos = [&](int from, int to) {
    for (int i = from; i < to; ++i)
      put_image(fmt::format("in/{}.png", i), cv::Mat(8, 8, CV_8UC3, cv::Scalar::all(i)));
  };
  put_photos(0, 30);
  lyco("detect in --out out");
  put_photos(30, 90);
  fs::remove(at("in/3.png"));
  EXPECT_EQ(lyco("detect in --out out").status, 0);
  EXPECT_THAT(lyco("detect in/1.png in/2.png --out out").err, HasSubstr("other files"));
}

TEST_F(LostFilesTest, ResultsOfTheFirstReleaseAreKnownByTheirInputs) {
  put_run("run", 1);
  put_run("later", 2);
  put("out/run.json", R"({"lyco_version": "0.1.0", "command": "survey", "inputs": ["run"]})");
  EXPECT_THAT(lyco("survey later --out out").err, HasSubstr("--overwrite"));
  EXPECT_EQ(lyco("survey run --out out").status, 0);
}

TEST_F(LostFilesTest, DetectingIntoTheInputFolderTwiceGivesTheSame) {
  put_scenes("a", 2, 1);
  put_scenes("a/pictures", 3, 2);
  ASSERT_EQ(lyco("detect a --out a").status, 0);
  const std::string first = text("a/images.csv");
  EXPECT_THAT(first, HasSubstr("pictures/scene2.png,ok"));
  ASSERT_EQ(lyco("detect a --out a").status, 0);
  EXPECT_EQ(text("a/images.csv"), first);
}

TEST_F(LostFilesTest, StandardOutputOnAFullDiskFails) {
  put_scenes("in", 1, 1);
  for (const Exited& run :
       {lyco("detect in --out out >/dev/full"), run_lyco(at(""), "--version >/dev/full")}) {
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, HasSubstr("standard output: cannot be written"));
  }
}

TEST_F(LostFilesTest, TextThatIsNotUtf8IsEscapedAlikeInAllFiles) {
  put_image("in/caf\xE9/a.png", plain_image({32, 32}));
  ASSERT_EQ(lyco("detect in --out out").status, 0);
  for (const char* file : {"images.csv", "detections.json", "report.html"})
    EXPECT_THAT(text(fs::path("out") / file), HasSubstr("caf%E9/a.png")) << file;
  EXPECT_EQ(lyco("detect in --out out").status, 0);

  put_run("run", 1);
  put("layout.csv", "plot,row,start_mm,end_mm\nA\xEF\xBF\xBE,1,100,200\n");
  lyco("survey run --plots layout.csv --out survey");
  for (const char* file : {"survey/plots.csv", "survey/plots.xlsx"})
    EXPECT_THAT(Sheet(at(file), {"plot", "count"}).texts("plot"), ElementsAre("A%EF%BF%BE"))
        << file;
  EXPECT_THAT(text("survey/report.html"), Not(HasSubstr("\xEF\xBF\xBE")));
}

TEST_F(LostFilesTest, APathThatIsTooLongFailsAlone) {
  const std::string longest = std::string(251, 'n') + ".png";
  put_image("in/" + longest, plain_image({32, 32}));
  // Folders can be nested past the limit only by moving them.
  fs::path deep = "d";
  for (int i = 0; i < 10; ++i) deep /= std::string(250, 'd');
  put_image(deep / "a.png", plain_image({32, 32}));
  fs::create_directories(at("in") / deep);
  fs::rename(at("d"), at("in") / deep / "d");
  const Exited run = lyco("detect in --out out");
  fs::rename(at("in") / deep / "d", at("d"));
  EXPECT_EQ(run.status, 3) << run.err;
  EXPECT_THAT(run.err, HasSubstr("ddd: cannot be listed: File name too long"));
  EXPECT_THAT(text("out/images.csv"), HasSubstr(longest + ",ok"));
}

TEST_F(LostFilesTest, APictureThatExhaustsMemoryFailsAlone) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "the sanitizers need all of the address space";
#endif
  put_scenes("in", 1, 1);
  put("in/huge.ppm", "P6\n15000 16000\n65535\n");
  const Exited run = lyco("detect in --out out --threads 1", "ulimit -v 1200000;");
  EXPECT_EQ(run.status, 3) << run.err;
  EXPECT_THAT(run.err, HasSubstr("huge.ppm: needs more memory"));
  EXPECT_THAT(text("out/images.csv"), HasSubstr("scene0.png,ok"));
}

TEST_F(LostFilesTest, ARepeatedLineIsNotTakenForResumedWork) {
  put_run("run", 1);
  put("run/frames.csv", text("run/frames.csv") + "0.jpg,1,0\n");
  const Exited run = lyco("survey run --out out --threads 1");
  EXPECT_THAT(run.err, Not(HasSubstr("Resumed")));
  EXPECT_EQ(Json::parse(text("out/run.json"))["timings"]["images_resumed"], 0);
}

TEST_F(LostFilesTest, AFileSystemWithoutLocksWorks) {
  put_image("in/a.png", plain_image({32, 32}));
  const Exited run = lyco("detect in --out out --shard 1/1",
                          fmt::format("ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD='{}'",
                                      test_file("no_locks.so").string()));
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.err, "no locks\n") << "once for the folder, and never for the journal";
}

TEST_F(LostFilesTest, ThePhotosDateSurvivesShards) {
  put_run("run", 1, "2026:07:14");
  for (const char* shard : {"1/2 --out shards/1", "2/2 --out shards/2"})
    lyco(std::string("survey run --shard ") + shard);
  run_lyco(at(""), "merge shards --out out");
  EXPECT_THAT(Sheet(at("out/plots.csv"), {"date"}).texts("date"), ElementsAre("2026-07-14"));
}

}  // namespace
}  // namespace lyco
