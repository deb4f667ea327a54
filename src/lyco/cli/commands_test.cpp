#include "lyco/io/image/image_file.h"
#include "lyco/io/json.h"
#include "lyco/testing/masks.h"
#include "lyco/testing/support.h"

// The program as a user meets it.

namespace lyco {
namespace {

class CommandTest : public FolderTest {
 protected:
  Exited lyco(const std::string& arguments, const std::string& prefix = "") const {
    return run_lyco(at(""), arguments, prefix);
  }
  std::string text(const fs::path& name) const { return read_file(at(name)); }

  /// `lyco detect` with the photo's true masks, for images of these names.
  Exited detect(const std::vector<std::string>& names, const std::string& arguments,
                const std::string& prefix = "") const {
    put_masks_of(scene, names, at("masks.json"));
    return lyco("detect --detections masks.json " + arguments, prefix);
  }

  Random random{1};
  Scene scene = draw_scene({640, 360}, 4, random);
  cv::Mat photo = scene.image;
};

TEST_F(CommandTest, TheShellCompletesCommandsOptionsAndChoices) {
  const auto after = [&](const char* line) {
    return lyco("complete lyco --help y", fmt::format("COMP_LINE='{}'", line)).out;
  };
  EXPECT_EQ(after("lyco comp"), "compare\ncompletion\n");
  EXPECT_EQ(after("lyco data s"), "stats\nsplit\n");
  EXPECT_EQ(after("lyco detect a.jpg --pre"), "--precision\n");
  EXPECT_EQ(after("lyco detect --overlays "), "none\nsample\nall\n");
  EXPECT_EQ(after("lyco detect --out "), "");
  EXPECT_THAT(lyco("completion bash").out, HasSubstr("lyco complete"));
}

TEST_F(CommandTest, EveryHelpHasAnExample) {
  std::istringstream commands(lyco("complete", "COMP_LINE='lyco '").out + "\ndata check\n");
  int count = 0;
  for (std::string command; std::getline(commands, command); ++count) {
    EXPECT_THAT(lyco(command + " --help").out, HasSubstr("Example:\n  lyco " + command));
  }
  EXPECT_GT(count, 12);
}

TEST_F(CommandTest, CudaWithoutAGpuIsRefusedBeforeAnyWork) {
  put_image("a.png", photo);
  for (const char* command : {"detect a.png", "train --train missing.json"}) {
    const Exited run =
        lyco(fmt::format("{} --device cuda --out out", command), "CUDA_VISIBLE_DEVICES=");
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, HasSubstr("use --device cpu"));
    EXPECT_FALSE(fs::exists(at("out")));
  }
}

TEST_F(CommandTest, DetectWritesEveryFile) {
  put_image("in/a.png", photo);
  const Exited run = lyco("detect in --out out --ripe-by colour");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("4 sightings of fruit in 1 image: 2 ripe, 2 unripe"));
  EXPECT_EQ(text("out/images.csv"), "image,status,count,ripe,unripe\na.png,ok,4,2,2\n");
  EXPECT_THAT(
      text("out/detections.csv"),
      testing::StartsWith("image,detection,score,class,ripe,red_fraction,x,y,width,height,"
                          "area_px,foreground,depth_mm,diameter_mm,diameter_error_mm\na.png,1,0."));
  const Json coco = Json::parse(text("out/detections.json"));
  EXPECT_EQ(coco["annotations"].size(), 4);
  EXPECT_EQ(coco["annotations"][0]["segmentation"]["size"], (Json{360, 640}));
  EXPECT_EQ(Json::parse(text("out/run.json"))["model"]["sha256"].get<std::string>().size(), 64);
  EXPECT_EQ(read_image(at("out/overlays/a.png.jpg")).size(), photo.size());
  EXPECT_THAT(text("out/report.html"), HasSubstr("data:image/jpeg;base64,"));
  EXPECT_THAT(text("out/report.html"), Not(testing::ContainsRegex("(src|href)=.http")));
}

TEST_F(CommandTest, DamagedImagesFailByNameAndTheRestAreDone) {
  const std::string jpeg = encode_image(photo, ".jpg");
  put("in/cut.jpg", jpeg.substr(0, jpeg.size() / 2));
  put("in/empty.png", "");
  put("in/good.JPG", jpeg);
  put("in/phone.HEIC", "....ftypheic");
  const Exited run =
      detect({"cut.jpg", "empty.png", "good.JPG", "phone.HEIC"}, "in --out out --ripe-by colour");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, HasSubstr("in/cut.jpg: is a damaged"));
  EXPECT_EQ(text("out/images.csv"),
            "image,status,count,ripe,unripe\ncut.jpg,failed,NA,NA,NA\nempty.png,failed,NA,NA,"
            "NA\ngood.JPG,ok,4,2,2\nphone.HEIC,failed,NA,NA,NA\n");
  EXPECT_THAT(text("out/report.html"), HasSubstr("<b>empty.png</b> is empty"));
}

TEST_F(CommandTest, NamesStayTextAndGrowOnlyWhereTheyCollide) {
  const std::vector<std::string> names{"x/a.png", "y/a.png", "y/=é, <script>.png", "y/turned.jpg"};
  for (const std::string& name : names) put_image(name, photo);
  put("y/turned.jpg", turned_jpeg(photo, 6));
  EXPECT_EQ(detect(names, "x y x/a.png --out out --ripe-by colour").status, 0);
  EXPECT_EQ(text("out/images.csv"),
            "image,status,count,ripe,unripe\nx/a.png,ok,4,2,2\n\"'=é, "
            "<script>.png\",ok,4,2,2\ny/a.png,ok,4,2,2\nturned.jpg,ok,4,2,2\n");
  EXPECT_THAT(text("out/report.html"), Not(HasSubstr("<script>.png")));
}

TEST_F(CommandTest, OwnOutputAndDepthImagesAreLeftOutAndSaidToBe) {
  for (const char* name : {"in/a_RGB.png", "in/a_DEPTH.png", "in/depth/b.png"}) {
    put_image(name, photo);
  }
  ASSERT_EQ(detect({"a_RGB.png"}, "in --out in/out").status, 0);
  const Exited again = detect({"a_RGB.png"}, "in --out in/out");
  EXPECT_THAT(again.out, HasSubstr("in 1 image:"));
  EXPECT_THAT(again.err, HasSubstr("Left out 2 depth images"));
  EXPECT_THAT(again.err, HasSubstr("Left out 1 lyco overlay folder"));
}

TEST_F(CommandTest, GivenMasksAreAllTakenAndGraded) {
  cv::Mat image = plain_image({40, 30});
  image.colRange(0, 3) = cv::Scalar(200, 40, 30);
  put_image("in/a.png", image);
  put_image("in/b.png", image);
  put("masks.json", R"({"images": [{"id": 1, "file_name": "x/a.png", "width": 40, "height": 30}],
      "categories": [{"id": 5, "name": "tomato"}], "annotations": [
      {"image_id": 1, "category_id": 5, "score": 0.001, "segmentation": [[0,0,4,0,4,5,0,5]]},
      {"image_id": 1, "category_id": 5, "segmentation": [[2,10,12,10,12,20,2,20]]}]})");
  const Exited run = lyco("detect in --out out --detections masks.json");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, HasSubstr("b.png: is not among the images of masks.json"));
  EXPECT_THAT(text("out/detections.csv"),
              testing::EndsWith("a.png,1,0.001,tomato,1,0.75,0,0,4,5,20,NA,NA,NA,NA\n"
                                "a.png,2,1,tomato,0,0.1,2,10,10,10,100,NA,NA,NA,NA\n"));
}

TEST_F(CommandTest, ResultsDoNotDependOnThreads) {
  put_scenes("in", 9, 1);
  ASSERT_EQ(lyco("detect in --out one --threads 1 --min-score 0.05").status, 0);
  ASSERT_EQ(lyco("detect in --out all --min-score 0.05").status, 0);
  EXPECT_EQ(text("one/detections.json"), text("all/detections.json"));
}

TEST_F(CommandTest, AFailedWriteLeavesEarlierResultsWhole) {
  put_image("in/a.png", photo);
  ASSERT_EQ(detect({"a.png"}, "in --out out").status, 0);
  const std::string before = text("out/images.csv") + text("out/run.json");
  put_image("in/b.png", photo);
  const Exited run = detect({"a.png", "b.png"}, "in --out out --overlays none", "ulimit -f 4;");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("cannot be written"));
  EXPECT_EQ(text("out/images.csv") + text("out/run.json"), before);
}

TEST_F(CommandTest, ExitStatusTellsUsageFromFailure) {
  put("in/notes.txt", "no images");
  put("model.safetensors", "damaged");
  put_image("a.png", photo);
  for (const char* wrong :
       {"", "nonsense", "detect in", "detect in --out o --min-score 2",
        "detect in --out o --min-score nan", "detect in --out o --overlays some", "data",
        "train --train in --out o --minutes 1 --iterations 1"}) {
    EXPECT_EQ(lyco(wrong).status, 2) << wrong;
  }
  for (const auto& [failing, cause] : {std::pair("detect in --out o", "in: holds no images"),
                                       {"detect nowhere --out o", "nowhere: does not exist"},
                                       {"detect a.png --out o --model model.safetensors",
                                        "model.safetensors: is not a safetensors"},
                                       {"train --train in --out o", "in: holds no labelme"}}) {
    const Exited run = lyco(failing);
    EXPECT_EQ(run.status, 1) << failing;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
  EXPECT_FALSE(fs::exists(at("o")));
}

TEST_F(CommandTest, DetectionNeverLoadsLibTorch) {
  const Exited libraries = lyco("", "ldd");
  EXPECT_THAT(libraries.out, HasSubstr("libdnnl"));
  EXPECT_THAT(libraries.out, Not(HasSubstr("libtorch")));
}

TEST_F(CommandTest, ProposalsGoToLabelmeAndAreScoredAgainstTheDetections) {
  put_image("in/a.png", photo);
  put_image("in/b.png", photo);
  ASSERT_EQ(detect({"a.png", "b.png"}, "in --out out").status, 0);
  ASSERT_EQ(lyco("data convert out/detections.json --to labelme --out me").status, 0);
  EXPECT_THAT(lyco("data check me").out, HasSubstr("8 fruit in 2 images: 0 faults, 0 warnings"));
  EXPECT_THAT(lyco("data split me --out split").out,
              HasSubstr("4 fruit in 1 image to split/val.json"));
  EXPECT_THAT(lyco("data stats split/val.json --classes two").out,
              testing::ContainsRegex("unripe +2"));
  const Json scores = Json::parse(
      lyco("eval --truth me --predictions out/detections.json --json --out scores").out);
  EXPECT_EQ(scores["matches"][2]["tp"], 8);
  EXPECT_GT(scores["coco"]["segm"][0], 0.9);
  EXPECT_THAT(text("scores/report.html"), HasSubstr("Precision against recall"));
}

TEST_F(CommandTest, TheBundledModelHasItsStatedAccuracy) {
  LYCO_NEEDS_DATA("laboro");
  const std::string data = public_data("laboro").string();
  const auto scores = [&](const char* options, const char* prefix) {
    EXPECT_EQ(
        lyco(fmt::format("detect '{}/val' --out out --overlays none {}", data, options), prefix)
            .status,
        0);
    return Json::parse(
        lyco(fmt::format("eval --truth '{}/val.json' --predictions out --classes one --json", data))
            .out);
  };
  for (const char* prefix : {"", "ONEDNN_MAX_CPU_ISA=AVX2"}) {
    EXPECT_GE(scores("--min-score 0.05", prefix)["coco"]["segm"][0], 0.72) << prefix;
    EXPECT_GE(scores("", prefix)["near_fruit"]["f1"], 0.90) << prefix;
  }
}

}  // namespace
}  // namespace lyco
