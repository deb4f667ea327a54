#include "lyco/io/labels/reader.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

constexpr const char* kLeftLine = "0 0.25 0.5 0.2 0.4";
constexpr Box kLeftBox{30, 30, 40, 40};
constexpr Box kRightBox{130, 30, 40, 40};

MATCHER_P(is_only_the_box, box, "") { return !arg.mask && iou(arg.box, box) > 0.9999; }

class YoloTest : public FolderTest {
 protected:
  /// `name` is the image's path with `{}` in place of `images`, and without an extension.
  void put_pair(const std::string& name, const std::string& lines = kLeftLine) const {
    put_image(fmt::format(fmt::runtime(name), "images") + ".jpg", plain_image({200, 100}));
    put(fmt::format(fmt::runtime(name), "labels") + ".txt", lines);
  }

  void put_splits() const {
    for (const char* name : {"set/train/{}/a", "set/train/{}/b", "set/train/{}/c", "set/valid/{}/d",
                             "set/valid/{}/e", "set/test/{}/f"}) {
      put_pair(name);
    }
  }

  /// The first letters of the images' own names.
  std::string images_in(const fs::path& source, const ReadOptions& options = {}) {
    std::string letters;
    for (const LabelledImage& image : read_labels(at(source), options, progress).images) {
      letters += fs::path(image.name).filename().string().front();
    }
    return letters;
  }

  std::vector<std::string> class_of_each(const fs::path& source) {
    const Labels labels = read_labels(at(source), {}, progress);
    std::vector<std::string> names;
    for (const LabelledImage& image : labels.images) {
      for (const Instance& one : image.instances) names.push_back(labels.classes[one.class_index]);
    }
    return names;
  }

  std::vector<Instance> objects_of(const std::string& lines) {
    put_pair("one/{}/a", lines);
    put("one/classes.txt", "tomato");
    return read_labels(at("one"), {}, progress).images.at(0).instances;
  }
};

TEST_F(YoloTest, SplitsAreFoundHoweverTheFileGivesThem) {
  put_splits();
  put("set/train.txt",
      "./train/images/a.jpg\r\ndata/train/images/b.jpg\r\n/far/train/images/c.jpg");
  for (const auto& [file, text] : std::vector<std::pair<std::string, std::string>>{
           {"set/roboflow.yaml", "train: ../train/images\nval: ../valid/images\nnc: 1"},
           {"config/a.yaml", "path: ../set\ntrain: train/images\nval: valid/images/"},
           {"config/b.yml", "path: " + at("set").string() + "\ntrain: train\nvalidation: valid"},
           {"set/moved.yaml", "path: /content/gone\ntrain: train/images\nval: [valid/images]"},
           {"set/windows.yaml", "train: C:\\set\\train\\images\nval: Tomato-1/valid/images"},
           {"set/cvat.yaml", "path: .\nTrain: train.txt\nValidation: valid/images\ntest:"}}) {
    put(file, text + "\nnames: [tomato]\n");
    EXPECT_EQ(images_in(file, {.subset = Subset::kTrain}), "abc") << file;
    EXPECT_EQ(images_in(file, {.usual_subset = Subset::kVal}), "de") << file;
    EXPECT_EQ(images_in(file), "abcde") << file;
  }
  EXPECT_THAT(progress.warnings, IsEmpty());
}

TEST_F(YoloTest, AFolderIsItsYamlFileAndAMissingSplitIsNamedOnlyWhenAskedFor) {
  put_splits();
  put("set/data.yaml",
      "train: ../train/images\nval: ../valid/images\ntest: ../test/images\nnames: [t]");
  EXPECT_EQ(images_in("set"), "abcdef");
  EXPECT_EQ(images_in("set", {.usual_subset = Subset::kTrain}), "abc");
  EXPECT_EQ(images_in("set/test"), "f");
  fs::remove_all(at("set/test"));
  EXPECT_EQ(images_in("set"), "abcde");
  EXPECT_THAT(progress.warnings, IsEmpty());
  EXPECT_THAT([&] { images_in("set", {.subset = Subset::kTest}); },
              FailsWith("no test split", "train and val"));
  EXPECT_THAT([&] { images_in("set/train", {.subset = Subset::kVal}); }, FailsWith("no splits"));
}

TEST_F(YoloTest, ImagesThatLieApartKeepTheirSplits) {
  put_splits();
  put("set/data.yaml", "train: train/images\nval: valid/images\nnames: [t]");
  fs::create_directory(at("photos"));
  for (const char* split : {"train", "valid"})
    fs::rename(at("set") / split / "images", at("photos") / split);
  EXPECT_THAT([&] { images_in("set/data.yaml"); }, FailsWith("--images"));
  EXPECT_EQ(images_in("set/data.yaml", {.image_folder = at("photos"), .subset = Subset::kVal}),
            "de");
}

TEST_F(YoloTest, ASetThatIsNotFoundOrContradictsItselfIsRefused) {
  put_pair("{}/a");
  for (const auto& [text, cause] : {std::pair("train: gone/train\nnames: [t]", "set \"path\""),
                                    {"train: images\nnc: 2\nnames: [ripe unripe]", "lists 1"},
                                    {"train: images\nnames: ripe", "should be a list"}}) {
    put("data.yaml", text);
    EXPECT_THAT([&] { images_in("data.yaml"); }, FailsWith("data.yaml", cause));
  }
}

TEST_F(YoloTest, PredictionsBesideASetAreNoLabels) {
  put_pair("y/{}/train/a");
  put_pair("y/{}/train/b");
  put_image("y/runs/detect/predict/a.jpg", plain_image({200, 100}));
  put("y/runs/detect/predict/labels/a.txt", "0 0.25 0.5 0.2 0.4\n0 0.7 0.5 0.2 0.4");
  put("y/classes.txt", "ripe");
  EXPECT_THAT(class_of_each("y"), ElementsAre("ripe", "ripe"));
  put("y/data.yaml", "train: images/train\nval: images/train\nnames: [ripe]");
  EXPECT_THAT(class_of_each("y/data.yaml"), ElementsAre("ripe", "ripe"));
  EXPECT_THAT(progress.warnings, IsEmpty());
}

TEST_F(YoloTest, InASetAnImageWithoutAFileHasNoFruit) {
  put_pair("{}/a");
  put_image("images/b.jpg", plain_image({20, 10}));
  put("data.yaml", "train: images\nval: images\nnames: [t]");
  EXPECT_EQ(images_in("data.yaml"), "ab");
  EXPECT_THAT(progress.warnings, IsEmpty());
}

TEST_F(YoloTest, TheNamedFileNamesTheClassesAndAFolderWithTwoIsRefused) {
  put_pair("y/{}/train/a");
  put_pair("y/{}/val/b");
  put("y/old.yaml", "train: images/train\nval: images/val\nnames: {0: unripe, 1: ripe}");
  put("y/tomato.yaml", "train: images/train\nval: images/val\nnames: {0: ripe, 1: unripe}");
  EXPECT_THAT(class_of_each("y/tomato.yaml"), ElementsAre("ripe", "ripe"));
  for (const char* folder : {"y", "y/labels/val"}) {
    EXPECT_THAT([&] { class_of_each(folder); }, FailsWith("old.yaml and ", "tomato.yaml"));
  }
}

TEST_F(YoloTest, EachFolderHasItsOwnListOfClasses) {
  put_pair("y/monday/a");
  put_pair("y/tuesday/b");
  put("y/monday/classes.txt", "red\ngreen");
  put("y/tuesday/classes.txt", "green\nred");
  EXPECT_THAT(class_of_each("y"), ElementsAre("red", "green"));
}

TEST_F(YoloTest, ATrackIdIsNeitherAScoreNorAPoint) {
  using testing::Field;
  const auto boxes = ElementsAre(is_only_the_box(kLeftBox), is_only_the_box(kRightBox));
  const auto ids = objects_of("0 0.25 0.5 0.2 0.4 3\n0 0.75 0.5 0.2 0.4 17\n");
  EXPECT_THAT(ids, boxes);
  EXPECT_THAT(ids, testing::Each(Field(&Instance::score, std::nullopt)));
  const auto both = objects_of("0 0.25 0.5 0.2 0.4 0.91 1\n0 0.75 0.5 0.2 0.4 0.8 2\n");
  EXPECT_THAT(both, boxes);
  EXPECT_EQ(both.at(1).score, 0.8);
  EXPECT_THAT(objects_of("0 0.25 0.5 0.2 0.4 0.91 1"), ElementsAre(is_only_the_box(kLeftBox)));
  EXPECT_THAT([&] { objects_of("0 0.25 0.5 0.2 0.4 3\n0 0.75 0.5 0.2 0.4"); },
              FailsWith("line 1", "track ids"));
}

TEST_F(YoloTest, AnOutlineKeepsItsPointsWithOrWithoutAnIdAndAtTheBottomEdge) {
  const std::string outline = "0 0.1 0.5 0.15 0.4 0.2 0.5 0.2 0.9 0.1 0.9";
  for (const char* ending : {"", " 0.9", " 1", " 7", " 0.9 1", " 0.9 7"}) {
    EXPECT_EQ(objects_of(outline + ending).at(0).box, (Box{20, 40, 20, 50})) << ending;
  }
  EXPECT_EQ(objects_of(outline + " 0.08 1").at(0).box.bottom(), 99);
}

TEST_F(YoloTest, OrientedBoxesAreNoOutlines) {
  EXPECT_THAT(
      objects_of(
          "0 0.15 0.3 0.35 0.3 0.35 0.7 0.15 0.7\n0 0.75 0.3 0.85 0.5 0.75 0.7 0.65 0.5 0.9"),
      ElementsAre(is_only_the_box(kLeftBox), is_only_the_box(kRightBox)));
  EXPECT_TRUE(objects_of("0 0.2 0.3 0.3 0.3 0.4 0.7 0.1 0.7").at(0).mask);
}

TEST_F(YoloTest, KeyPointsAreLeftOut) {
  put_pair("{}/a", "0 0.25 0.5 0.2 0.4 0.25 0.3 2");
  const fs::path file = put("data.yaml", "train: images\nkpt_shape: [1, 3]\nnames: [t]");
  EXPECT_THAT(read_labels(file, {}, progress).images.at(0).instances,
              ElementsAre(is_only_the_box(kLeftBox)));
}

TEST_F(YoloTest, SharedCasesGiveTheirValues) {
  LYCO_NEEDS_DATA("../cases/labels");
  const fs::path cases = fs::absolute(public_data("../cases/labels"));
  for (const char* file : {"yolo-splits/set/data.yaml", "yolo-splits/config/set.yaml"}) {
    EXPECT_EQ(images_in(cases / file, {.usual_subset = Subset::kTrain}), "ttt");
  }
  EXPECT_THAT(class_of_each(cases / "yolo-path/cfg/tomato.yaml"), ElementsAre("ripe"));
  EXPECT_THAT(class_of_each(cases / "yolo-runs/data.yaml"), ElementsAre("ripe", "ripe"));
  EXPECT_THAT(class_of_each(cases / "yolo-two-yamls/tomato.yaml"), ElementsAre("ripe", "ripe"));
  EXPECT_THAT(progress.warnings, IsEmpty());
}

}  // namespace
}  // namespace lyco
