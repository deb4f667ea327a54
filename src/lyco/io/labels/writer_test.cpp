#include "lyco/io/labels/writer.h"

#include "lyco/io/encoding.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/labels/classes.h"
#include "lyco/io/labels/pack.h"
#include "lyco/io/labels/pairing.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/io/labels/reader.h"
#include "lyco/io/labels/split.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

/// A box, a polygon, or a mask with pieces and holes.
Instance random_instance(cv::Size size, Random& random) {
  const Box box{random.uniform(0, 20), random.uniform(0, 20), random.uniform(4, 20),
                random.uniform(4, 20)};
  const int kind = random.index(3);
  if (kind == 0) return Instance::of(box);
  if (kind == 1) {
    return Instance::of(unite(random_mask(size, random), box_mask(size, {0, 0, 1, 1})));
  }
  Instance instance = Instance::of(fill_ellipse(box, size));
  instance.polygons = {ellipse_polygon(box)};
  return instance;
}

class WriterTest : public FolderTest {
 protected:
  Labels random_labels(std::uint64_t seed) const {
    Labels labels{.image_folders = {at("photos")}, .classes = {"007", "Cœur: \"F1\"", "no"}};
    Random random{seed};
    for (const char* name : {"a, é.png", "sub/b.png", "sub2/b.png"}) {
      LabelledImage image{.name = name, .size = {41 + random.index(60), 41 + random.index(60)}};
      put_image(fs::path("photos") / name, plain_image(image.size));
      for (int count = random.index(6); count > 0; --count) {
        image.instances.emplace_back(random_instance(image.size, random)).class_index =
            random.index(3);
      }
      labels.images.push_back(std::move(image));
    }
    return labels;
  }

  Labels round_trip(const Labels& labels, LabelFormat format) {
    const fs::path path = at(format == LabelFormat::kCoco ? "out/labels.json" : "out");
    fs::remove_all(at("out"));
    write_labels(labels, format, path, progress);
    return read_labels(path, {}, progress);
  }
};

void expect_same_objects(const Labels& a, const Labels& b, std::size_t image) {
  const auto& wanted = a.images[image].instances;
  const auto& got = b.images[image].instances;
  ASSERT_EQ(got.size(), wanted.size());
  for (std::size_t i = 0; i < got.size(); ++i) {
    EXPECT_EQ(b.classes[got[i].class_index], a.classes[wanted[i].class_index]);
    EXPECT_EQ(got[i].mask, wanted[i].mask);
    EXPECT_GT(iou(got[i].box, wanted[i].box), 0.99999);
  }
}

TEST_F(WriterTest, APackHasSmallImagesWithTheirObjectsInPlace) {
  constexpr int kSize = 70;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const Labels labels = random_labels(seed);
    fs::remove_all(at("moved"));
    pack_labels(labels, kSize, at("pack"));
    fs::rename(at("pack"), at("moved"));
    const Labels back = read_labels(at("moved/annotations.json"), {}, progress);
    for (std::size_t i = 0; const LabelledImage& image : labels.images) {
      const LabelledImage& small = back.images.at(i++);
      const double scale =
          std::min(1.0 * kSize / std::max(image.size.width, image.size.height), 1.0);
      EXPECT_EQ(load_image(back, small).size(), scale_size(image.size, scale));
      ASSERT_EQ(small.instances.size(), image.instances.size());
      for (std::size_t j = 0; const Instance& wanted : image.instances) {
        const Instance& got = small.instances[j++];
        EXPECT_EQ(got.mask.has_value(), wanted.mask.has_value());
        EXPECT_LT(cv::norm(got.box.centre() - scale * wanted.box.centre()), 1);
      }
    }
  }
}

TEST_F(WriterTest, EveryFormatKeepsEveryPixel) {
  for (std::uint64_t seed = 0; seed < 25; ++seed) {
    const Labels labels = random_labels(seed);
    for (const LabelFormat format :
         {LabelFormat::kCoco, LabelFormat::kLabelme, LabelFormat::kYolo}) {
      SCOPED_TRACE(fmt::format("seed {}, format {}", seed, static_cast<int>(format)));
      const Labels back = round_trip(labels, format);
      ASSERT_EQ(back.images.size(), labels.images.size());
      for (std::size_t i = 0; i < back.images.size(); ++i) {
        EXPECT_TRUE(back.images[i].name.ends_with(labels.images[i].name));
        EXPECT_EQ(load_image(back, back.images[i]).size(), labels.images[i].size);
        expect_same_objects(labels, back, i);
      }
    }
  }
}

TEST_F(WriterTest, SaysWhatYoloCannotHold) {
  Labels labels = random_labels(1);
  const cv::Size size = labels.images[0].size;
  Instance crowd = Instance::of(Box{1, 1, 9, 9});
  crowd.crowd = true;
  labels.images = {{.name = labels.images[0].name,
                    .size = size,
                    .instances = {Instance::of(unite(box_mask(size, {0, 0, 5, 9}),
                                                     box_mask(size, {7, 0, 5, 9}))),
                                  crowd}}};
  EXPECT_EQ(round_trip(labels, LabelFormat::kYolo).images[0].instances.size(), 1);
  EXPECT_THAT(progress.warnings,
              ElementsAre(HasSubstr("no crowd regions: 1"), HasSubstr("pieces of 1 object")));
  EXPECT_TRUE(round_trip(labels, LabelFormat::kLabelme).images[0].instances.at(1).crowd);
}

TEST_F(WriterTest, CocoIdsStartAtOne) {
  const Labels back = round_trip(random_labels(2), LabelFormat::kCoco);
  EXPECT_EQ(back.images.front().id, "1");
  EXPECT_EQ(back.category_ids.front().first, "1");
  EXPECT_THAT(read_file(at("out/labels.json")), HasSubstr("\"annotations\":[\n{\"id\":1,"));
}

TEST_F(WriterTest, EmbeddedImagesSurviveConversionToCoco) {
  put("me/a.json", fmt::format(R"({{"imagePath": "a.png", "imageData": "{}", "shapes": []}})",
                               to_base64(encode_image(plain_image({9, 7}), ".png"))));
  const Labels back = round_trip(read_labels(at("me"), {}, progress), LabelFormat::kCoco);
  EXPECT_EQ(load_image(back, back.images.at(0)).size(), cv::Size(9, 7));
}

TEST_F(WriterTest, StaysInsideItsFolderAndKeepsLikeNamesApart) {
  const Labels labels{
      .images = {{.name = "../a.jpg", .size = {5, 5}}, {.name = "/a.png", .size = {6, 6}}}};
  write_labels(labels, LabelFormat::kLabelme, at("out"), progress);
  EXPECT_TRUE(fs::exists(at("out/a.json")));
  EXPECT_TRUE(fs::exists(at("out/a-2.json")));
  EXPECT_THAT(progress.warnings, ElementsAre(HasSubstr("2 images could not be found")));
}

TEST_F(WriterTest, NeverOverwritesAndLeavesNothingAfterAFailure) {
  const Labels labels = random_labels(3);
  put("out/corrected.json", "an hour's work");
  EXPECT_THAT([&] { write_labels(labels, LabelFormat::kLabelme, at("out"), progress); },
              FailsWith("already exists"));
  put("photos/sub/b.png", "damaged");
  EXPECT_THAT([&] { write_labels(labels, LabelFormat::kYolo, at("new/out"), progress); },
              FailsWith("sub/b.png"));
  EXPECT_TRUE(fs::is_empty(at("new")));
}

TEST(Classes, AreRenamedMergedAndLeftOut) {
  Labels labels{.classes = {"a", "b", "c", "d"}, .images = {{}}};
  for (int i = 0; i < 4; ++i) labels.images[0].instances.push_back({.class_index = i});
  apply_class_options({&labels}, {.renames = {{"a", "d"}, {"b", ""}, {"d", "c"}}});
  EXPECT_THAT(labels.classes, ElementsAre("d", "c"));
  using testing::Field;
  EXPECT_THAT(labels.images[0].instances,
              ElementsAre(Field(&Instance::class_index, 0), Field(&Instance::class_index, 1),
                          Field(&Instance::class_index, 1)));
  EXPECT_THAT([&] { apply_class_options({&labels}, {.renames = {{"x", "c"}}}); },
              FailsWith("\"x\"", "c, d"));
}

TEST(Split, IsSeededAndKeepsCamerasOnBothSidesAndNeighboursTogether) {
  Labels labels;
  for (int i = 0; i < 62; ++i) {
    labels.images.push_back({.name = std::to_string(i), .camera = i < 60 ? "low" : "high"});
  }
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const auto [train, val] = split_labels(labels, {.neighbours = 5, .seed = seed});
    EXPECT_EQ(train.images.size(), 41);
    EXPECT_EQ(val.images.size(), 21);
    EXPECT_EQ(std::ranges::count(val.images, "high", &LabelledImage::camera), 1);
    std::map<int, int> runs;
    for (const LabelledImage& image : val.images) ++runs[std::stoi(image.name) / 5];
    EXPECT_EQ(runs.size(), 5);
    EXPECT_EQ(names_of(split_labels(labels, {.neighbours = 5, .seed = seed}).val.images),
              names_of(val.images));
  }
  EXPECT_NE(names_of(split_labels(labels, {.seed = 1}).val.images),
            names_of(split_labels(labels, {.seed = 2}).val.images));
}

}  // namespace
}  // namespace lyco
