#include "lyco/io/rig_file.h"

#include "lyco/io/paper_name.h"
#include "lyco/io/settings_json.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

using RigFileTest = FolderTest;

constexpr const char* kCamera = R"([[camera]]
name = "0930"
width = 1280
height = 720
fx = 920.0
fy = 921
cx = 639.5
cy = 359.5
position_mm = [0, 10.5, 930]
rotation_deg = { yaw = 180, roll = -90 }
depth_unit_mm = 0.1
foreground_mm = 900
)";

std::string with(std::string text, std::string_view old_part, std::string_view new_part) {
  return text.replace(text.find(old_part), old_part.size(), new_part);
}

void expect_direction(Camera camera, const cv::Vec3d& in_camera, const cv::Vec3d& in_trolley) {
  camera.position_mm = {1, 2, 3};
  const cv::Vec3d found = trolley_from_camera(camera) * in_camera - cv::Vec3d(1, 2, 3);
  EXPECT_LT(cv::norm(found - in_trolley), 1e-9) << found;
}

TEST(Camera, TurnsByRollThenPitchThenYaw) {
  const cv::Vec3d right(1, 0, 0);
  const cv::Vec3d down(0, 1, 0);
  const cv::Vec3d ahead(0, 0, 1);
  expect_direction({}, ahead, {0, 1, 0});
  expect_direction({}, right, {1, 0, 0});
  expect_direction({}, down, {0, 0, -1});
  expect_direction({.pitch_deg = 90}, ahead, {0, 0, 1});
  expect_direction({.roll_deg = 90}, right, {0, 0, -1});
  expect_direction({.yaw_deg = 180, .pitch_deg = 30}, ahead, {0, -std::sqrt(0.75), 0.5});
  expect_direction({.yaw_deg = 90, .pitch_deg = 90, .roll_deg = 90}, right, {-1, 0, 0});
}

TEST(Camera, TheAxisMeetsTheMiddleOfTheImage) {
  const Intrinsics lens{920, 930, 639.5, 359.5};
  EXPECT_EQ(lens.project({0, 0, 500}), cv::Point2d(640, 360));
  EXPECT_LT(cv::norm(lens.project(lens.back_project({12.5, 700}, 432)) - cv::Point2d(12.5, 700)),
            1e-9);
}

TEST_F(RigFileTest, ReadsEveryKeyAndWritesItBack) {
  const Camera full{"0930",         1280, 720, 920, 921, 639.5, 359.5,
                    {0, 10.5, 930}, 180,  0,   -90, 0.1, 900};
  const auto json = [](const Camera& camera) { return settings_json(camera); };
  EXPECT_EQ(json(read_rig(put("rig.toml", kCamera)).cameras.at(0)), json(full));
  const Rig rig{{full, {.name = "é \"top\"\\", .foreground_intensity = 110}}};
  EXPECT_TRUE(std::ranges::equal(read_rig(put("rig.toml", rig_text(rig))).cameras, rig.cameras, {},
                                 json, json));
  EXPECT_THAT([&] { rig.at("930"); }, FailsWith("no camera \"930\"", "\"0930\""));
}

TEST_F(RigFileTest, FaultsAreNamedWithTheirLine) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {with(kCamera, "foreground_mm", "forground_mm"),
            "line 12: \"forground_mm\" is not a key"},
           {with(kCamera, "yaw", "jaw"), "line 10: \"jaw\" is not a key"},
           {std::string(kCamera) + kCamera, "line 13: a second camera is named \"0930\""},
           {with(kCamera, "\"0930\"", "930"), "needs a name, in quotes"},
           {with(kCamera, "fy = 921\n", ""), "fy is missing"},
           {with(kCamera, "920.0", "1.88"),
            "line 5: fx must be a number from 57 to 1e+06, in pixels"},
           {with(kCamera, "920.0", "nan"), "line 5: fx"},
           {with(kCamera, "920.0", "920,5"), "line 5: is not TOML"},
           {with(kCamera, "639.5", "2000"), "line 7: cx must be a number from 0 to 1280"},
           {with(kCamera, "1280", "1280.5"), "whole number"},
           {with(kCamera, "10.5, ", ""), "line 9: position_mm must be [x, y, z]"},
           {with(kCamera, "0.1", "0.001"), "line 11: depth_unit_mm"},
           {with(kCamera, "= 900", "= 0.9"), "line 12: foreground_mm"},
           {with(kCamera, "= 900", "= \"900\""), "without quotes"},
           {with(kCamera, "[[camera]]", "[camera]"), "[[camera]]"},
           {std::string("foreground_mm = 900\n") + kCamera, "line 1: \"foreground_mm\""},
           {std::string(100'000, '#'), "limit"},
           {"", "has no camera"}}) {
    const fs::path file = put("rig.toml", text);
    EXPECT_THAT([&] { read_rig(file); }, FailsWith("rig.toml", cause));
  }
}

TEST(PaperName, GivesTheFieldsThatItHas) {
  const PaperName name =
      parse_paper_name("a_H0001_/RealSense_T20190528_230504_R02_P016870_H1630_A-015_RGB.tiff");
  EXPECT_EQ(name.time, "2019-05-28T23:05:04");
  EXPECT_EQ(name.row, "02");
  EXPECT_EQ(name.position_mm, 16870);
  EXPECT_EQ(name.camera, "1630");
  EXPECT_EQ(name.angle_deg, -15);
  const PaperName plain = parse_paper_name("IMG_H264_Red_P.jpg");
  EXPECT_EQ(plain.time + plain.row + plain.camera, "");
  EXPECT_FALSE(plain.position_mm);
}

}  // namespace
}  // namespace lyco
