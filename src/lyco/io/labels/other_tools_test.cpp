#include "lyco/io/labels/pairing.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/io/labels/reader.h"
#include "lyco/io/labels/shapes.h"
#include "lyco/testing/support.h"

// What CVAT, X-AnyLabeling and Label Studio write.

namespace lyco {
namespace {

const cv::Size kWide(200, 100);

class OtherToolsTest : public FolderTest {
 protected:
  Labels read(const fs::path& name) { return read_labels(at(name), {}, progress); }

  /// The objects of a COCO file with one wide image and one annotation that has these fields.
  std::vector<Instance> coco(const std::string& fields, const std::string& tool = "") {
    put("c.json", fmt::format(R"({{"info": {{"contributor": "{}"}},
        "images": [{{"id": 0, "file_name": "images/a.jpg", "width": 200, "height": 100}}],
        "categories": [{{"id": 0, "name": "_background_"}}, {{"id": 1, "name": "tomato"}}],
        "annotations": [{{"image_id": 0, "category_id": 1, {}}}]}})",
                              tool, fields));
    return read("c.json").images.at(0).instances;
  }

  std::vector<Instance> cvat(const std::string& shapes) {
    put_image("cvat/images/a.jpg", plain_image(kWide));
    put("cvat/annotations.xml",
        R"(<annotations><version>1.1</version><image id="0" name="a.jpg" width="200" height="100">)" +
            shapes + "</image></annotations>");
    return read("cvat").images.at(0).instances;
  }
};

TEST_F(OtherToolsTest, TheBackgroundIsNoClass) {
  EXPECT_EQ(coco(R"("bbox": [30,30,40,40])").at(0).class_index, 0);
  EXPECT_THAT(read("c.json").classes, ElementsAre("tomato"));
}

TEST_F(OtherToolsTest, ARotatedBoxIsTheUprightBoxAroundIt) {
  EXPECT_EQ(coco(R"("segmentation": [], "bbox": [60,35,80,30], "attributes": {"rotation": 90.0})")
                .at(0)
                .box,
            (Box{85, 10, 30, 80}));
  for (const char* type : {"rotation", "oriented_rectangle", "quadrilateral"}) {
    put("x/a.json", fmt::format(R"({{"imagePath": "a.jpg", "imageWidth": 200, "imageHeight": 100,
        "shapes": [{{"label": "t", "score": null, "shape_type": "{}",
        "points": [[130,30],[150,50],[130,70],[110,50]]}}]}})",
                                type));
    const Instance found = read("x").images.at(0).instances.at(0);
    EXPECT_EQ(found.box, (Box{110, 30, 40, 40}));
    EXPECT_FALSE(found.mask);
  }
}

TEST(TurnedBox, KeepsItsCentreAndHasTheExtentOfItsSides) {
  Random random{1};
  for (int i = 0; i < 200; ++i) {
    const Box box{random.uniform(0, 99), random.uniform(0, 99), random.uniform(1, 99),
                  random.uniform(1, 99)};
    const double angle = random.uniform(-9, 9);
    const Box around = turned_box(box, angle * 180 / CV_PI);
    EXPECT_LT(cv::norm(around.centre() - box.centre()), 1e-6);
    EXPECT_NEAR(around.width,
                std::abs(box.width * std::cos(angle)) + std::abs(box.height * std::sin(angle)),
                1e-6);
  }
}

TEST_F(OtherToolsTest, CvatsBrushMasksAreFruit) {
  EXPECT_FALSE(coco(R"("iscrowd": 1, "attributes": {"occluded": false},
      "segmentation": {"size": [100,200], "counts": [5,10,19985]})")
                   .at(0)
                   .crowd);
  EXPECT_THAT(progress.warnings, IsEmpty());
}

TEST_F(OtherToolsTest, CvatsOwnFormatIsRead) {
  const auto found = cvat(R"(<tag label="sunny"/>
      <box label="t" xtl="30" ytl="30" xbr="70" ybr="70"><attribute name="a">b</attribute></box>
      <box label="t" xtl="60" ytl="35" xbr="140" ybr="65" rotation="90.00"/>
      <polygon label="t" points="0,0;10,0;10,10;0,10" group_id="1"/>
      <polygon label="t" points="20,0;30,0;30,10;20,10" group_id="1"/>
      <mask label="t" rle="5, 2, 5" left="7" top="9" width="4" height="3"/>
      <ellipse label="t" cx="100" cy="50" rx="40" ry="5" rotation="45"/>)");
  ASSERT_EQ(found.size(), 5);
  EXPECT_EQ(found[0].box, (Box{30, 30, 40, 40}));
  EXPECT_EQ(found[1].box, (Box{85, 10, 30, 80}));
  EXPECT_EQ(found[2].area, 200);
  EXPECT_EQ(found[3].mask, box_mask(kWide, {8, 10, 2, 1}));
  EXPECT_EQ(dense(found[4].mask.value_or(Mask())).at<uchar>(70, 120), 255);  // Turned clockwise.
  for (const char* source : {"cvat", "cvat/annotations.xml"}) {
    const Labels labels = read(source);
    EXPECT_EQ(load_image(labels, labels.images.at(0)).size(), kWide);
  }
  EXPECT_THAT(progress.warnings, IsEmpty());
}

TEST_F(OtherToolsTest, FormatsThatAreNotReadAreNamedWithTheCure) {
  put("video.xml", R"(<annotations><track id="0" label="t"/></annotations>)");
  EXPECT_THAT([&] { read("video.xml"); }, FailsWith("CVAT for video", "CVAT for images"));
  put("tasks.json", R"([{"id": 1, "data": {"image": "a.jpg"}, "annotations": []}])");
  EXPECT_THAT([&] { read("tasks.json"); }, FailsWith("Label Studio", "COCO"));
}

TEST_F(OtherToolsTest, LabelStudiosPortraitPhotosAreUpright) {
  const cv::Size tall(100, 200);
  put("images/a.jpg", turned_jpeg(plain_image(tall), 6));
  EXPECT_EQ(coco(R"("bbox": [30,130,40,40])", "Label Studio").at(0).box, (Box{30, 130, 40, 40}));
  // The same square, as the exporter scales its shares of the picture.
  const Instance outlined =
      coco(R"("bbox": [60,65,80,20], "segmentation": [[60,65,140,65,140,85,60,85]])",
           "Label Studio")
          .at(0);
  EXPECT_EQ(outlined.mask, box_mask(tall, {30, 130, 40, 40}));
  EXPECT_EQ(outlined.box, (Box{30, 130, 40, 40}));

  coco(R"("bbox": [30,30,40,40])", "another tool");
  const Labels unknown = read("c.json");
  EXPECT_THAT([&] { load_image(unknown, unknown.images[0]); }, FailsWith("EXIF orientation"));
}

TEST(PairNames, TakesOffLabelStudiosPrefixButNoDate) {
  EXPECT_THAT(pair_names({"upload/3/ab12cd34-row.jpg"}, {"images/ab12cd34-row.jpg"}),
              ElementsAre(0));
  EXPECT_THAT(pair_names({"b.jpg", "a.jpg"}, {"images/ab12cd34-a.jpg", "images/00000001__b.jpg"}),
              ElementsAre(1, 0));
  EXPECT_THAT(pair_names({"20240613-row.jpg"}, {"row.jpg"}), ElementsAre(std::nullopt));
  EXPECT_THAT(pair_names({"ab12cd34-row.jpg"}, {"ef56ab78-row.jpg"}), ElementsAre(std::nullopt));
}

TEST_F(OtherToolsTest, NamesThatAreNotUtf8AreRefused) {
  for (const auto& [file, text] :
       {std::pair<fs::path, std::string>("list/classes.txt", "gr\xFCn\ngr\xF6n"),
        {"yaml/data.yaml", "names: [\xC7\xE0\xB9\xFB]"},
        {"json/a.json", "{\"imagePath\": \"a.jpg\", \"shapes\": [{\"label\": \"gr\xFCn\"}]}"},
        {"voc/a.xml", "<annotation><object><name>\xB7\xAC\xC7\xD1</name></object></annotation>"}}) {
    const fs::path folder = file.parent_path();
    put_image(folder / "a.jpg", plain_image(kWide));
    if (file.stem() != "a") put(folder / "a.txt", "0 0.5 0.5 0.1 0.1");
    put(file, text);
    EXPECT_THAT([&] { read(folder); }, FailsWith(file.string(), "save it as UTF-8"));
  }
}

}  // namespace
}  // namespace lyco
