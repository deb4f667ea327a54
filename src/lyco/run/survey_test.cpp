#include "lyco/run/survey.h"

#include <fmt/ranges.h>

#include <opencv2/imgproc.hpp>

#include "lyco/io/image/image_file.h"
#include "lyco/io/labels/coco_writer.h"
#include "lyco/io/rig_file.h"
#include "lyco/io/table/csv.h"
#include "lyco/io/table/sheet.h"
#include "lyco/io/video/footage.h"
#include "lyco/sources/position_log.h"
#include "lyco/testing/recording.h"
#include "lyco/testing/support.h"

// Whole surveys of a wall with twelve balls before it, six in each of two plots.

namespace lyco {
namespace {

constexpr int kBalls = 12;
constexpr int kStops = 21;
constexpr double kStepMm = 100;
constexpr double kStartS = 1.8e9;
constexpr double kFocal = 230;
const cv::Size kWallSize(320, 180);

const Camera kCamera{.name = "0930",
                     .width = 320,
                     .height = 180,
                     .fx = kFocal,
                     .fy = kFocal,
                     .cx = 159.5,
                     .cy = 89.5,
                     .position_mm = {0, 0, 930},
                     .foreground_mm = 900};

double ball_x(int ball) { return 80 + 167 * ball + 25 * (ball % 3); }
double ball_diameter(int ball) { return 50 + 7 * (ball % 4); }

struct Picture {
  Pixels pixels;
  LabelledImage labels{.size = kWallSize};
};

Picture picture_at(double position_mm) {
  constexpr double kWallMm = 600;
  cv::Mat wall(30, 200, CV_8UC3);
  cv::RNG(1).fill(wall, cv::RNG::UNIFORM, cv::Scalar(20, 40, 20), cv::Scalar(60, 160, 60));
  Picture picture{{{}, cv::Mat(kWallSize, CV_16U, cv::Scalar(kWallMm))}};
  cv::warpAffine(wall, picture.pixels.colour,
                 cv::Matx23d(6, 0, -position_mm * kFocal / kWallMm, 0, 6, 0), kWallSize,
                 cv::INTER_NEAREST);
  for (int ball = 0; ball < kBalls; ++ball) {
    const double radius = ball_diameter(ball) / 2;
    const cv::Point3d centre(ball_x(ball) - position_mm, 50 * (ball * 3 % 5 - 2), 500);
    cv::Mat inside(kWallSize, CV_8U, cv::Scalar(0));
    for (int y = 0; y < kWallSize.height && std::abs(centre.x) < 450; ++y) {
      for (int x = 0; x < kWallSize.width; ++x) {
        const cv::Point3d ray((x - 159.5) / kFocal, (y - 89.5) / kFocal, 1);
        const double along = ray.dot(centre) / ray.dot(ray);
        const cv::Point3d off = ray * along - centre;
        if (off.dot(off) >= radius * radius) continue;
        inside.at<uchar>(y, x) = 255;
        picture.pixels.depth.at<ushort>(y, x) =
            cvRound(along - std::sqrt((radius * radius - off.dot(off)) / ray.dot(ray)));
      }
    }
    if (cv::countNonZero(inside) < 100) continue;
    const bool ripe = ball % 3 == 0;
    picture.pixels.colour.setTo(ripe ? cv::Scalar(200, 30, 20) : cv::Scalar(130, 190, 80), inside);
    picture.labels.instances.push_back(Instance::of(Mask::from_patch(kWallSize, inside)));
    picture.labels.instances.back().class_index = ripe ? 1 : 0;
  }
  return picture;
}

const Picture& picture_of(int stop) {
  static std::map<int, Picture> drawn;
  if (!drawn.contains(stop)) drawn[stop] = picture_at(stop * kStepMm);
  return drawn[stop];
}

class SurveyTest : public FolderTest {
 protected:
  void SetUp() override {
    FolderTest::SetUp();
    put("run/rig.toml", rig_text({{kCamera}}));
    run = at("run");
    options.plots = put("layout.csv", "plot,row,start_mm,end_mm\nA,1,0,1000\nB,1,1000,2000\n");
  }

  /// `name` gives the name of each stop's image.
  void put_masks(const std::function<std::string(int)>& name) {
    CocoWriter writer(at("masks.json"), at(""), {"green", "ripe"}, {}, std::nullopt);
    for (int stop = 0; stop < kStops; ++stop) {
      LabelledImage labels = picture_of(stop).labels;
      labels.name = name(stop);
      writer.add(labels);
    }
    writer.commit();
  }

  void put_frames(int stops = kStops, double sign = 1) {
    std::string table = "color,depth,camera,row,position_mm,time\n";
    for (int stop = 0; stop < stops; ++stop) {
      put_image(fmt::format("run/c/{}.png", stop), picture_of(stop).pixels.colour);
      put(fmt::format("run/d/{}.png", stop), encode_image(picture_of(stop).pixels.depth, ".png"));
      table += fmt::format("c/{0}.png,d/{0}.png,0930,1,{1},2026-06-01T22:00:{0:02}\n", stop,
                           sign * stop * kStepMm);
    }
    put("run/frames.csv", table);
    put_masks([](int stop) { return fmt::format("c/{}.png", stop); });
  }

  std::vector<std::string> column(const char* table, const char* name) const {
    return Sheet(at("out") / table, {name}).texts(name);
  }

  void expect_true_balls() const {
    const Sheet fruit(at("out/fruit.csv"), {"x_mm"});
    ASSERT_EQ(fruit.size(), kBalls);
    for (int ball = 0; ball < kBalls; ++ball) {
      EXPECT_NEAR(fruit.numbers("x_mm")[ball], ball_x(ball), 5);
      EXPECT_NEAR(fruit.numbers("y_mm")[ball], 500, 5);
      EXPECT_NEAR(fruit.numbers("z_mm")[ball], 930 - 50 * (ball * 3 % 5 - 2), 5);
      EXPECT_NEAR(fruit.numbers("diameter_mm")[ball], ball_diameter(ball), 1.5);
    }
    EXPECT_THAT(column("plots.csv", "count"), ElementsAre("6", "6"));
    EXPECT_THAT(column("plots.csv", "ripe"), ElementsAre("2", "2"));
  }

  Exited run_command() const {
    return run_lyco(at(""), "survey run --out out --plots layout.csv --detections masks.json");
  }

  SurveyResult surveyed() {
    return survey(run, at("out"), options, {.detections = at("masks.json")}, progress);
  }

  fs::path run;
  SurveyOptions options;
};

TEST_F(SurveyTest, CountsSizesAndTracesEachFruit) {
  put_frames();
  const Exited exited = run_command();
  EXPECT_EQ(exited.status, 0) << exited.err;
  EXPECT_THAT(exited.out, HasSubstr("12 fruit in 21 images\nReport: out/report.html"));
  expect_true_balls();
  EXPECT_THAT(column("plots.csv", "date"), ElementsAre("2026-06-01", "2026-06-01"));
  double sightings = 0;
  for (const std::string& count : column("images.csv", "count")) sightings += std::stod(count);
  EXPECT_EQ(column("sightings.csv", "fruit").size(), sightings);
  EXPECT_EQ(std::ranges::count(column("sightings.csv", "fruit"), "5"),
            std::stoi(column("fruit.csv", "views")[4]));
}

TEST_F(SurveyTest, AFailedFrameIsNamedAndTheRestCount) {
  put_frames();
  put("run/c/7.png", "cut off");
  fs::remove(at("run/d/9.png"));
  const Exited exited = run_command();
  EXPECT_EQ(exited.status, 3);
  EXPECT_THAT(exited.err, testing::AllOf(HasSubstr("c/7.png"), HasSubstr("d/9.png")));
  expect_true_balls();
}

TEST_F(SurveyTest, APlotThatWasNotSeenHasNoCount) {
  put_frames(11);
  EXPECT_EQ(run_command().status, 3);
  EXPECT_THAT(column("plots.csv", "count"), ElementsAre("6", ""));
}

TEST_F(SurveyTest, ACameraThatGaveNothingLowersTheCoverageOfItsOwnSide) {
  put_frames();
  put("run/rig.toml", rig_text({{kCamera, {.name = "dead"}, {.name = "back", .yaw_deg = 180}}}));
  EXPECT_EQ(surveyed().sums.without_count(), 2);
  EXPECT_THAT(Sheet(at("out/plots.csv"), {"coverage"}).numbers("coverage"), ElementsAre(0, 0));
}

TEST_F(SurveyTest, ContradictedPositionsLeaveEarlierResults) {
  put_frames();
  surveyed();
  put_frames(kStops, -1);
  EXPECT_THAT([&] { surveyed(); }, FailsWith("row 1", "the other way"));
  expect_true_balls();
}

TEST_F(SurveyTest, TheSumOfBothFacesWithoutDepthIsNotCalledOnce) {
  put_frames();
  run_command();
  EXPECT_THAT(read_file(at("out/report.html")), HasSubstr("counted once"));
  std::string table = "color,camera,row,position_mm,heading\n";
  for (int stop = 0; stop < kStops; ++stop)
    table += fmt::format("c/{}.png,0930,1,{},1\n", stop, 100 * stop);
  for (int stop = 0; stop < kStops; ++stop)
    table += fmt::format("c/{}.png,0930,1,{},-1\n", stop, 2000 - 100 * stop);
  put("run/frames.csv", table);
  const Exited exited = run_command();
  EXPECT_THAT(column("plots.csv", "faces"), ElementsAre("2", "2")) << exited.err;
  for (const std::string& text : {exited.out, read_file(at("out/report.html"))}) {
    EXPECT_NE(text.find("counts twice"), std::string::npos);
    EXPECT_EQ(text.find("counted once"), std::string::npos);
  }
}

TEST_F(SurveyTest, ReadsATableAsASpreadsheetSavesIt) {
  put_frames();
  std::string table = "Night 3\r\nColor;Depth;Camera;Row;Position (mm);Side\r\n";
  for (int line = 0; line < 2 * kStops; ++line) {
    table +=
        fmt::format("c\\{0}.png;d\\{0}.png;930;{1};{2},0;{3}\r\n", line / 2,
                    line % 2 == 0 ? "1" : "01", line / 2 * 100, line % 2 == 0 ? "Left" : "left");
  }
  put("run/frames.csv", table);
  surveyed();
  expect_true_balls();
}

TEST_F(SurveyTest, NamesFaultsBeforeAnyWork) {
  const auto with_line = [&](const std::string& line) {
    put("run/frames.csv",
        "color,depth,camera,row,position_mm,side,heading\na.png,,0930,1,0,,1\n" + line);
    return [&] { surveyed(); };
  };
  EXPECT_THAT(with_line("b.png,,1630,1,100,,1"), FailsWith("line 3", "1630", "0930"));
  EXPECT_THAT(with_line("b.png,,0930,1,100,,180"), FailsWith("line 3", "heading"));
  EXPECT_THAT(with_line("b.png,,0930,1,,,1"), FailsWith("line 3", "position_mm"));
  EXPECT_THAT(with_line("b.png,,0930,1,1e300,,1"), FailsWith("line 3", "position_mm"));
  EXPECT_THAT(with_line("b.png,,0930,,100,,1"), FailsWith("line 3", "row"));
  EXPECT_THAT(with_line("b.png,,0930,1,100,left,1"), FailsWith("line 3", "side"));
  put("layout.csv", "plot,row,start_mm,end_mm\nA,1,0,1000\nB,1,900,2000\n");
  EXPECT_THAT(with_line(""), FailsWith("layout.csv", "overlap"));
  put("run/rig.toml", rig_text({{{.name = "0930", .pitch_deg = 90}}}));
  EXPECT_THAT(with_line(""), FailsWith("rig.toml", "does not face a row"));
  put("run/rig.toml", rig_text({{kCamera}}) + "forground_mm = 3\n");
  EXPECT_THAT(with_line(""), FailsWith("rig.toml", "forground_mm"));
  EXPECT_FALSE(fs::exists(at("out")));
}

TEST_F(SurveyTest, RefusesAFolderOfPlainPhotos) {
  put_image("run/a.jpg", plain_image(kWallSize));
  EXPECT_THAT([&] { surveyed(); }, FailsWith("frames.csv", "lyco detect"));
}

TEST_F(SurveyTest, CountsThePapersFilesWithoutARigOrAHeading) {
  fs::remove(at("run/rig.toml"));
  const auto name = [](int stop) {
    return fmt::format("RGB/RealSense_T20190528_2305{:02}_R01_P{:06}_H0930_A+000_RGB.tiff", stop,
                       2000 - 100 * stop);
  };
  for (int stop = 0; stop < kStops; ++stop)
    put_image("run/" + name(stop), picture_of(stop).pixels.colour);
  put_masks(name);
  surveyed();
  EXPECT_THAT(column("plots.csv", "count"), ElementsAre("6", "6"));
  EXPECT_THAT(column("plots.csv", "weight_kg"), ElementsAre("", ""));
  EXPECT_NEAR(std::stod(column("fruit.csv", "x_mm").back()), 2000 - ball_x(0), 10);
}

TEST_F(SurveyTest, CountsAVideoAlone) {
  {
    const auto video = create_video(at("row7.mp4"), kWallSize, 10);
    for (int stop = 0; stop < kStops; ++stop) video->add(picture_of(stop).pixels.colour);
  }
  put_masks([](int stop) { return fmt::format("row7.mp4#{}", stop); });
  run = at("row7.mp4");
  EXPECT_THAT([&] { surveyed(); }, FailsWith("layout.csv", "a video has no positions"));
  options.plots.clear();
  surveyed();
  EXPECT_THAT(column("plots.csv", "row"), ElementsAre("row7"));
  EXPECT_THAT(column("plots.csv", "count"), ElementsAre("12"));
  EXPECT_THAT(column("fruit.csv", "diameter_mm"), testing::Each(""));
  EXPECT_FALSE(fs::is_empty(at("out/pictures")));
}

TEST_F(SurveyTest, PlacesARecordingByTheLog) {
  std::vector<RecordedFrame> frames;
  frames.reserve(kStops);
  for (int stop = 0; stop < kStops; ++stop)
    frames.push_back({kStartS + stop / 30.0, picture_of(stop).pixels});
  write_recording(at("run/0930.bag"), kCamera, frames);
  put_masks([](int stop) { return fmt::format("0930.bag#{}", stop); });
  const auto put_log = [&](double start_s) {
    put("run/positions.csv",
        fmt::format("time,row,position_mm\n{},1,-3000\n{},1,3000\n", start_s - 1, start_s + 1));
  };
  EXPECT_THAT([&] { surveyed(); }, FailsWith("positions.csv", "missing"));
  put_log(kStartS + 7200);
  EXPECT_THAT([&] { surveyed(); }, FailsWith("no frame falls within", "2027-01-15"));
  put_log(kStartS);
  surveyed();
  expect_true_balls();
}

TEST_F(SurveyTest, ALogPlacesOnlyWithinARowAndForItsCameras) {
  const Rig rig{{{.name = "front"}, {.name = "back"}}};
  const PositionLog log(put("log.csv",
                            "time,row,position_mm,camera\n"
                            "1970-01-01T02:00:10+02:00,1,0,front\n1970-01-01T00:00:10Z,2,0,back\n"
                            "1970-01-01T00:00:20Z,1,500,front\n1970-01-01T00:00:20Z,2,500,back\n"
                            "1970-01-01T00:00:30Z,3,500,\n"),
                        &rig);
  const auto place_at = [&](double time_s, const char* camera) {
    Frame frame{.time_s = time_s, .camera = {camera}};
    log.place(frame);
    return frame.place;
  };
  EXPECT_EQ(place_at(12, "front").value_or(Place()).position_mm, 100);
  EXPECT_EQ(place_at(12, "back").value_or(Place()).row, "2");
  for (const double seconds : {9, 25, 31}) EXPECT_FALSE(place_at(seconds, "front"));
  EXPECT_THAT(
      [&] {
        PositionLog(put("log.csv", "time,row,position_mm\n2026-06-01T22:00:00,1,0\n"), nullptr);
      },
      FailsWith("line 2", "time zone"));
}

}  // namespace
}  // namespace lyco
