#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "lyco/core/error.h"
#include "lyco/core/progress.h"
#include "lyco/core/random.h"
#include "lyco/io/labels/labels.h"

// What the tests share.

namespace lyco {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Matches a callable that throws an Error whose message holds every one of `parts`.
template <typename... Parts>
auto FailsWith(const Parts&... parts) {  // NOLINT(readability-identifier-naming): as gmock's.
  return testing::ThrowsMessage<Error>(testing::AllOf(HasSubstr(parts)...));
}

struct RecordedProgress : Progress {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;

  void note(const std::string& message) override { notes.push_back(message); }
  void warn(const std::string& message) override { warnings.push_back(message); }
};

/// A test with a folder of its own.
class FolderTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  fs::path at(const fs::path& name) const { return root_ / name; }
  /// Both return the file's path.
  fs::path put(const fs::path& name, std::string_view bytes) const;
  fs::path put_image(const fs::path& name, const cv::Mat& image) const;
  /// Writes `count` scenes and their COCO file into the folder `name`, and returns that file.
  fs::path put_scenes(const fs::path& name, int count, std::uint64_t seed) const;

  RecordedProgress progress;

 private:
  fs::path root_;
};

/// A file or folder of the public test data, which is not part of the project: below $LYCO_DATA.
fs::path public_data(const fs::path& name);

#define LYCO_NEEDS_DATA(name) \
  if (!fs::exists(public_data(name))) GTEST_SKIP() << "needs " << public_data(name)

/// Shaded red and green balls among leaves.
struct Scene {
  cv::Mat image;
  LabelledImage labels;  ///< Class 0 is green, and class 1 red.
};
Scene draw_scene(cv::Size size, int fruit, Random& random);

cv::Mat plain_image(cv::Size size, const cv::Vec3b& rgb = {40, 90, 30});
Mask random_mask(cv::Size size, Random& random);
Mask box_mask(cv::Size size, const Box& box);
/// The whole image: 255 on the mask.
cv::Mat dense(const Mask& mask);

/// A JPEG file of `upright`, stored turned as a camera held in this EXIF orientation stores it.
std::string turned_jpeg(const cv::Mat& upright, int orientation);

struct Exited {
  int status = 0;
  std::string out;
  std::string err;
};
/// Runs the built `lyco` through the shell in `folder`. `prefix` goes before it.
Exited run_lyco(const fs::path& folder, const std::string& arguments,
                const std::string& prefix = "");

}  // namespace lyco
