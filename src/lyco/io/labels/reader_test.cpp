#include "lyco/io/labels/reader.h"

#include "lyco/io/encoding.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/image/jpeg.h"
#include "lyco/io/labels/check.h"
#include "lyco/io/labels/classes.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

const cv::Size kSize(100, 80);
constexpr const char* kSquare = R"("points": [[0,0],[10,0],[10,10],[0,10]])";
constexpr const char* kOtherSquare = R"("points": [[20,0],[30,0],[30,10],[20,10]])";

class ReaderTest : public FolderTest {
 protected:
  Labels read(const fs::path& name, const ReadOptions& options = {}) {
    return read_labels(at(name), options, progress);
  }

  /// The instances of a labelme file with these shapes, each given without its braces.
  std::vector<Instance> labelme(const std::vector<std::string>& shapes) {
    std::string list;
    for (const std::string& shape : shapes) {
      list += fmt::format("{}{{{}}}", list.empty() ? "" : ",", shape);
    }
    put_image("me/a.jpg", plain_image(kSize));
    put("me/a.json", R"({"imagePath": "a.jpg", "shapes": [)" + list + "]}");
    return read("me").images.at(0).instances;
  }

  /// A COCO file with one image, one class and these annotations.
  fs::path coco(const std::string& annotations) const {
    return put("c.json",
               R"({"images": [{"id": 1, "file_name": "a.jpg", "width": 100, "height": 80}],
        "categories": [{"id": 1, "name": "t"}], "annotations": [)" +
                   annotations + "]}");
  }
  static std::string annotation(const std::string& fields) {
    return R"({"id": 7, "image_id": 1, "category_id": 1, )" + fields + "}";
  }

  void yolo(const std::string& lines) const {
    put_image("y/images/a.jpg", plain_image(kSize));
    put("y/labels/a.txt", lines);
    put("y/data.yaml", "names: {0: green, 1: red}\n");
  }
};

TEST_F(ReaderTest, ALabelmeCircleIsOneDisc) {
  const auto found =
      labelme({R"("label": "t", "shape_type": "circle", "points": [[50,50],[60,50]])"});
  ASSERT_EQ(found.size(), 1);
  EXPECT_NEAR(found[0].area, 314, 5);
  EXPECT_EQ(found[0].box, (Box{40, 40, 20, 20}));
}

TEST_F(ReaderTest, GroupZeroIsAGroupAndNullIsNone) {
  const auto two_squares = [&](const char* first, const char* second) {
    return labelme(
        {fmt::format("{}, {}", first, kSquare), fmt::format("{}, {}", second, kOtherSquare)});
  };
  const auto joined =
      two_squares(R"("label": "t", "group_id": 0)", R"("label": "t", "group_id": 0)");
  ASSERT_EQ(joined.size(), 1);
  EXPECT_EQ(joined[0].area, 200);
  EXPECT_EQ(two_squares(R"("label": "t", "group_id": null)", R"("label": "t")").size(), 2);
  EXPECT_EQ(two_squares(R"("label": "t", "group_id": 0)", R"("label": "u", "group_id": 0)").size(),
            2);
}

TEST_F(ReaderTest, LabelmeRectanglesAndMasks) {
  cv::Mat patch = cv::Mat::zeros(4, 5, CV_8U);
  patch.row(1) = 1;
  const auto found = labelme(
      {R"("label": "t", "shape_type": "rectangle", "points": [[30,5],[10,25]])",
       fmt::format(
           R"("label": "t", "shape_type": "mask", "points": [[7.4,9],[11.4,12]], "mask": "{}")",
           to_base64(encode_image(patch, ".png")))});
  EXPECT_EQ(found.at(0).box, (Box{10, 5, 20, 20}));
  EXPECT_EQ(found.at(1).mask, box_mask(kSize, {7, 10, 5, 1}));
}

TEST_F(ReaderTest, ADegenerateShapeIsNamedAndTheRestIsUsed) {
  EXPECT_EQ(labelme({R"("label": "t", "points": [[1,1],[5,5]])",
                     fmt::format(R"("label": "t", {})", kSquare)})
                .size(),
            1);
  EXPECT_THAT(progress.warnings, ElementsAre(HasSubstr("a.json: shape 1: ")));

  const Labels labels =
      read(coco(annotation(R"("segmentation": [[0,0,10,0,10,10,0,10], [3,3,4,4]])")));
  EXPECT_EQ(labels.images[0].instances.at(0).area, 100);
  EXPECT_THAT(progress.warnings.back(),
              HasSubstr("c.json: annotation with id 7 on a.jpg: 1 of its 2 parts"));
}

TEST_F(ReaderTest, EmbeddedPixelsWinOverThePath) {
  put_image("me/a.png", plain_image({5, 5}));
  put("me/a.json",
      fmt::format(R"({{"imagePath": "..\\old\\a.png", "imageData": "{}", "shapes": []}})",
                  to_base64(encode_image(plain_image(kSize), ".png"))));
  const Labels labels = read("me");
  EXPECT_EQ(load_image(labels, labels.images.at(0)).size(), kSize);
}

TEST_F(ReaderTest, LabelmeFindsImagesThatWereRenamedOrLieElsewhere) {
  put_image("photos/b.jpg", plain_image(kSize));
  put("me/b.json", R"({"imagePath": "..\\photos\\b.jpg", "shapes": []})");
  put_image("me/renamed.jpg", plain_image(kSize));
  put("me/renamed.json", R"({"imagePath": "IMG_1.jpg", "shapes": []})");
  const Labels labels = read("me");
  EXPECT_EQ(labels.images.at(0).name, "../photos/b.jpg");
  EXPECT_EQ(labels.images.at(1).name, "renamed.jpg");
}

TEST_F(ReaderTest, AnEmptyListIsBackgroundAndNoFileIsUnlabelled) {
  put_image("me/b.jpg", plain_image(kSize));
  EXPECT_THAT(labelme({}), IsEmpty());
  EXPECT_EQ(read("me").images.size(), 1);
  EXPECT_THAT(progress.warnings.back(), HasSubstr("b.jpg: not labelled"));
  yolo("");
  EXPECT_EQ(read("y").images.size(), 1);
}

TEST_F(ReaderTest, AnIgnoredRegionIsACrowdOfEveryClass) {
  const auto found = labelme({fmt::format(R"("label": "t", {})", kSquare),
                              fmt::format(R"("label": "__ignore__", {})", kOtherSquare)});
  ASSERT_EQ(found.size(), 2);
  EXPECT_TRUE(found[1].crowd);
  EXPECT_THAT(read("me").classes, ElementsAre("t"));
}

TEST_F(ReaderTest, UntidyCocoReadsAsIfClean) {
  put("c.JSON",
      "\xEF\xBB\xBF"
      R"({"images": [{"id": 0, "file_name": ".\\sub\\a_H0930_RGB.jpg", "width": "100", "height": 80.0}],
      "categories": [{"id": 0, "name": "project", "supercategory": "none"}, {"id": 1, "name": "t", "supercategory": "project"}],
      "annotations": [{"id": 0, "image_id": 0, "category_id": "1", "segmentation": [0,0,10,0,10,10,0,10]}]})");
  const Labels labels = read("c.JSON");
  EXPECT_THAT(labels.classes, ElementsAre("t"));
  EXPECT_EQ(labels.images.at(0).name, "sub/a_H0930_RGB.jpg");
  EXPECT_EQ(labels.images.at(0).camera, "0930");
  EXPECT_EQ(labels.images.at(0).instances.at(0).mask, box_mask(kSize, {0, 0, 10, 10}));
  EXPECT_THAT(progress.warnings, IsEmpty());
}

TEST_F(ReaderTest, CrowdsAreCountedAndCanBeTakenAsFruit) {
  coco(annotation(R"("iscrowd": 1, "segmentation": {"size": [80,100], "counts": [5,10,7985]})"));
  EXPECT_EQ(read("c.json").fruit_count(), 0);
  EXPECT_THAT(progress.warnings,
              ElementsAre(testing::AllOf(HasSubstr("1 of 1"), HasSubstr("--crowd-as-fruit"))));
  EXPECT_EQ(read("c.json", {.crowd_as_fruit = true}).fruit_count(), 1);
}

TEST_F(ReaderTest, CocoFaultsNameTheAnnotationAndTheCause) {
  for (const auto& [fields, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"("segmentation": [[0,0,10,0,10]])", "odd count"},
           {R"("segmentation": [[0,0,1e30,0,10,10]])", "past the limit"},
           {R"("segmentation": {"size": [100,80], "counts": "0"})", "mask is 80x100"},
           {R"("bbox": [200,0,5,5])", "outside the 100x80 image"},
           {R"("bbox": [1,2,3])", "[x, y, width, height]"},
           {R"("area": 4)", "neither"}}) {
    EXPECT_THAT([&] { read(coco(annotation(fields))); },
                FailsWith("c.json: annotation with id 7", cause));
  }
  EXPECT_THAT([&] { read(coco(R"({"image_id": 2, "category_id": 1, "bbox": [1,1,1,1]})")); },
              FailsWith("image_id 2"));
}

TEST_F(ReaderTest, SizesPastTheLimitsAreRefused) {
  put("c.json",
      R"({"images": [{"id": 1, "width": 1e9, "height": 1e9}], "categories": [], "annotations": []})");
  EXPECT_THAT([&] { read("c.json"); }, FailsWith("image number 1", "limits"));
  fs::resize_file(at("c.json"), kMaxFileBytes + 1);
  EXPECT_THAT([&] { read("c.json"); }, FailsWith("2 GiB"));
}

TEST_F(ReaderTest, YoloBoxesAndPolygons) {
  yolo("1 0.5 0.5 0.2 0.25\r\n\r\n0\t0 0 0.1 0 0.1 0.125 0 0.125\r\n");
  for (const char* source : {"y", "y/labels", "y/data.yaml"}) {
    const Labels labels = read(source);
    EXPECT_THAT(labels.classes, ElementsAre("green", "red"));
    const auto& found = labels.images.at(0).instances;
    EXPECT_EQ(found.at(0).box, (Box{40, 30, 20, 20}));
    EXPECT_EQ(found.at(0).class_index, 1);
    EXPECT_EQ(found.at(1).mask, box_mask(kSize, {0, 0, 10, 10}));
  }
}

TEST_F(ReaderTest, YoloFaultsNameTheLine) {
  for (const auto& [line, cause] : {std::pair("0 50 40 20 20", "not pixels"),
                                    {"2 0.5 0.5 0.1 0.1", "not among the 2"},
                                    {"0 0,5 0,5 0,1 0,1", "decimal point"},
                                    {"0 0.5 0.5", "needs 5"}}) {
    yolo(fmt::format("0 0.5 0.5 0.1 0.1\n{}\n", line));
    EXPECT_THAT([&] { read("y"); }, FailsWith("a.txt: line 2", cause));
  }
}

TEST_F(ReaderTest, YoloPairsOneNameInTwoFolders) {
  for (const auto& [split, width] : {std::pair<fs::path, int>("train", 50), {"val", 60}}) {
    put_image("y/images" / split / "a.jpg", plain_image({width, 40}));
    put("y/labels" / split / "a.txt", "0 0.5 0.5 1 1");
  }
  const Labels labels = read("y");
  EXPECT_EQ(labels.images.at(0).instances.at(0).box.width, 50);
  EXPECT_EQ(labels.images.at(1).instances.at(0).box.width, 60);
}

TEST_F(ReaderTest, PascalVoc) {
  put_image("v/JPEGImages/a.png", plain_image(kSize));
  put("v/Annotations/a.xml",
      R"(<annotation><filename>old.jpg</filename><size><width>0</width><height>0</height></size>
      <object><name> a &amp; b </name><bndbox><xmin>1</xmin><ymin>2.5</ymin><xmax>11</xmax><ymax>12.5</ymax></bndbox></object></annotation>)");
  const Labels labels = read("v");
  EXPECT_THAT(labels.classes, ElementsAre("a & b"));
  EXPECT_EQ(labels.images.at(0).size, kSize);
  EXPECT_EQ(labels.images.at(0).instances.at(0).box, (Box{1, 2.5, 10, 10}));
  put("v/Annotations/b.xml", "<annotation>\n<object></annotation>");
  EXPECT_THAT([&] { read("v"); }, FailsWith("b.xml: line 2"));
}

TEST_F(ReaderTest, TwoFormatsInOneFolderAreRefused) {
  labelme({});
  put("me/a.txt", "0 0.5 0.5 0.1 0.1");
  EXPECT_THAT([&] { read("me"); }, FailsWith("both labelme and YOLO"));
}

TEST_F(ReaderTest, LabelsLineUpInAllEightOrientations) {
  cv::Mat upright = plain_image(kSize);
  upright(cv::Rect(10, 8, 20, 16)) = cv::Scalar(220, 30, 30);
  yolo("0 0.2 0.2 0.2 0.2\n0 0.8 0.8 0.2 0.2\n");
  for (int orientation = 1; orientation <= 8; ++orientation) {
    put("y/images/a.jpg", turned_jpeg(upright, orientation));
    Labels labels = read("y");
    apply_scheme(labels, ClassScheme::kTwo);
    EXPECT_EQ(labels.images[0].size, kSize);
    EXPECT_EQ(labels.classes[labels.images[0].instances[0].class_index], "ripe") << orientation;
    EXPECT_EQ(labels.classes[labels.images[0].instances[1].class_index], "unripe") << orientation;
  }
}

TEST_F(ReaderTest, OldAndEmbeddingLabelmeFilesWereDrawnOnTheStoredPicture) {
  cv::Mat upright = plain_image(kSize);
  upright(cv::Rect(8, 16, 24, 16)) = cv::Scalar(220, 30, 30);
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const std::string jpeg = turned_jpeg(upright, orientation);
    std::string as_stored = jpeg;
    drop_orientation(as_stored);
    cv::Mat red;
    cv::extractChannel(decode_image(as_stored), red, 0);
    const cv::Rect box = Mask::from_patch(red.size(), red > 130).bounds();
    const std::string shapes = fmt::format(
        R"("shapes": [{{"label": "t", "shape_type": "rectangle", "points": [[{},{}],[{},{}]]}}])",
        box.x, box.y, box.br().x, box.br().y);
    put("me/a.jpg", jpeg);
    put("me/a.json",
        R"({"version": "3.5.0", "lineColor": [], "imagePath": "a.jpg", )" + shapes + "}");
    put("me/b.json", fmt::format(R"({{"imageData": "{}", {}}})", to_base64(jpeg), shapes));
    const Labels labels = read("me");
    EXPECT_EQ(labels.images.at(0).instances.at(0).box, (Box{8, 16, 24, 16})) << orientation;
    EXPECT_EQ(cv::norm(load_image(labels, labels.images.at(1)), decode_image(as_stored)), 0)
        << orientation;
  }
}

TEST_F(ReaderTest, ASizeConflictIsAnErrorAndNeverAResize) {
  put_image("a.jpg", plain_image({80, 100}));
  const Labels labels = read(coco(""));
  EXPECT_THAT([&] { load_image(labels, labels.images[0]); },
              FailsWith("a.jpg", "80x100", "100x80"));
}

TEST_F(ReaderTest, CheckListsEveryFault) {
  put("a.jpg", "not a picture");
  const std::string box = annotation(R"("bbox": [1,1,20,20])");
  coco(fmt::format("{0},{0},{1},{2}", box, annotation(R"("bbox": [1])"),
                   annotation(R"("bbox": [500,1,2,2])")));
  std::vector<std::string> messages;
  for (const Finding& finding : check_labels(inspect_labels(at("c.json"), {}))) {
    messages.push_back(finding.message);
  }
  EXPECT_THAT(messages, ElementsAre(HasSubstr("bbox"), HasSubstr("outside"), HasSubstr("repeats"),
                                    HasSubstr("a.jpg: is damaged")));
}

TEST_F(ReaderTest, AllPublicLabelsLoadAsTheyAre) {
  LYCO_NEEDS_DATA("formats");
  for (const auto& [source, images, fruit] : {std::tuple("laboro/train.json", 360, 3007),
                                              {"laboro/val.json", 65, 673},
                                              {"tomatod", 222, 1953},
                                              {"tomatod/val", 22, 247},
                                              {"makeml", 895, 4930},
                                              {"apple-rgbd/truth.json", 4, 112},
                                              {"formats/exports/cvat", 6, 29},
                                              {"formats/exports/roboflow", 87, 108},
                                              {"formats/labelme", 7, 34}}) {
    const Labels labels = read(public_data(source));
    EXPECT_EQ(labels.images.size(), images) << source;
    EXPECT_EQ(labels.fruit_count(), fruit) << source;
  }
}

}  // namespace
}  // namespace lyco
