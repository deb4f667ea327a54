#include "lyco/testing/support.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <opencv2/imgproc.hpp>

#include "lyco/io/image/image_file.h"
#include "lyco/io/installation.h"
#include "lyco/io/labels/writer.h"

namespace lyco {
namespace {

void draw_leaves(cv::Mat& image, Random& random) {
  for (int leaf = 0; leaf < image.size().area() / 500; ++leaf) {
    const double light = random.uniform(0.35, 0.8);
    cv::ellipse(image, {random.index(image.cols), random.index(image.rows)},
                {15 + random.index(25), 2 + random.index(5)}, random.uniform(0, 180), 0, 360,
                cv::Scalar(50, 100, 45) * light, cv::FILLED, cv::LINE_AA);
  }
}

void draw_ball(cv::Mat& image, const Mask& mask, const cv::Vec3d& rgb) {
  const Box box = Box::of(mask.bounds());
  mask.for_each_stretch([&](int x, int top, int bottom) {
    for (int y = top; y < bottom; ++y) {
      const cv::Point2d offset = (cv::Point2d(x + 0.5, y + 0.5) - box.centre()) / (box.width / 2);
      const double facing = std::sqrt(std::max(1 - offset.dot(offset), 0.0));
      const cv::Point2d from_glint = offset + cv::Point2d(0.25, 0.35);
      const double glint = 110 * std::exp(-40 * from_glint.dot(from_glint));
      image.at<cv::Vec3b>(y, x) =
          rgb * (0.6 + 0.35 * facing - 0.15 * offset.y) + cv::Vec3d::all(glint);
    }
  });
}

}  // namespace

void FolderTest::SetUp() {
  // Two levels, since the YOLO reader looks for class names in the folders above its own.
  root_ = fs::temp_directory_path() / fmt::format("lyco-test-{}", getpid()) / "files";
  fs::create_directories(root_);
}

void FolderTest::TearDown() { fs::remove_all(root_.parent_path()); }

fs::path FolderTest::put(const fs::path& name, std::string_view bytes) const {
  write_plainly(at(name), bytes);
  return at(name);
}

fs::path FolderTest::put_image(const fs::path& name, const cv::Mat& image) const {
  return put(name, encode_image(image, extension_of(name)));
}

fs::path FolderTest::put_scenes(const fs::path& name, int count, std::uint64_t seed) const {
  Labels labels{.image_folders = {at(name)}, .classes = {"green", "red"}};
  Random random{seed};
  for (int i = 0; i < count; ++i) {
    Scene scene = draw_scene({192, 160}, i % 4 == 3 ? 0 : 4, random);
    scene.labels.name = fmt::format("scene{}.png", i);
    put_image(name / scene.labels.name, scene.image);
    labels.images.push_back(std::move(scene.labels));
  }
  Progress silent;
  write_labels(labels, LabelFormat::kCoco, at(name / "labels.json"), silent);
  return at(name / "labels.json");
}

fs::path public_data(const fs::path& name) {
  const char* folder = std::getenv("LYCO_DATA");  // NOLINT(concurrency-mt-unsafe)
  return (folder != nullptr ? fs::path(folder) : fs::path("$LYCO_DATA")) / name;
}

Scene draw_scene(cv::Size size, int fruit, Random& random) {
  Scene scene{plain_image(size, {20, 40, 20}), {.size = size}};
  draw_leaves(scene.image, random);
  while (std::ssize(scene.labels.instances) < fruit) {
    const double diameter = random.uniform(30, 48);
    const Box box{random.uniform(0, size.width - diameter),
                  random.uniform(0, size.height - diameter), diameter, diameter};
    if (std::ranges::any_of(scene.labels.instances,
                            [&](const Instance& other) { return iou(other.box, box) > 0; }))
      continue;
    const Mask mask = fill_ellipse(box, size);
    const bool red = scene.labels.instances.size() % 2 == 1;
    draw_ball(scene.image, mask, red ? cv::Vec3d(215, 50, 35) : cv::Vec3d(165, 195, 110));
    scene.labels.instances.emplace_back(Instance::of(mask)).class_index = red ? 1 : 0;
  }
  return scene;
}

cv::Mat plain_image(cv::Size size, const cv::Vec3b& rgb) {
  return {size, CV_8UC3, cv::Scalar(rgb)};
}

Mask random_mask(cv::Size size, Random& random) {
  cv::Mat pixels = cv::Mat::zeros(size, CV_8U);
  for (int shape = random.index(7); shape >= 0; --shape) {
    cv::circle(pixels, {random.index(size.width), random.index(size.height)},
               random.index(size.height / 2 + 1), cv::Scalar(shape % 3 == 1 ? 0 : 255), cv::FILLED);
  }
  for (int speck = random.index(12); speck > 0; --speck) {
    pixels.at<uchar>(random.index(size.height), random.index(size.width)) ^= 255U;
  }
  return Mask::from_patch(size, pixels);
}

Mask box_mask(cv::Size size, const Box& box) {
  return fill_polygons(std::vector<Polygon>{rectangle_polygon(box)}, size);
}

cv::Mat dense(const Mask& mask) {
  cv::Mat pixels = cv::Mat::zeros(mask.image_size(), CV_8U);
  if (!mask.empty()) mask.patch().copyTo(pixels(mask.bounds()));
  return pixels;
}

std::string turned_jpeg(const cv::Mat& upright, int orientation) {
  // Orientations 2, 4, 5 and 7 are the mirror images of 1, 3, 6 and 8.
  cv::Mat stored = upright.clone();
  if (orientation == 2 || orientation == 4 || orientation == 5 || orientation == 7) {
    cv::flip(stored, stored, 1);
  }
  if (orientation == 3 || orientation == 4) cv::rotate(stored, stored, cv::ROTATE_180);
  if (orientation == 5 || orientation == 6) {
    cv::rotate(stored, stored, cv::ROTATE_90_COUNTERCLOCKWISE);
  }
  if (orientation == 7 || orientation == 8) cv::rotate(stored, stored, cv::ROTATE_90_CLOCKWISE);
  using namespace std::string_literals;
  const std::string exif = "\xFF\xE1\0\x22"s +
                           "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
                           static_cast<char>(orientation) + std::string(6, '\0');
  return encode_image(stored, ".jpg").insert(2, exif);
}

Exited run_lyco(const fs::path& folder, const std::string& arguments, const std::string& prefix) {
  const std::string command =
      fmt::format("cd '{}' && ({} '{}' {}) >.out 2>.err", folder.string(), prefix,
                  (installation_folder() / "bin/lyco").string(), arguments);
  const int status =
      std::system(command.c_str());  // NOLINT(bugprone-command-processor,concurrency-mt-unsafe)
  return {WEXITSTATUS(status), read_file(folder / ".out"), read_file(folder / ".err")};
}

}  // namespace lyco
