#include "lyco/run/numbered_videos.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <opencv2/imgproc.hpp>

#include "lyco/core/error.h"
#include "lyco/io/video/footage.h"
#include "lyco/report/colours.h"
#include "lyco/sources/reread.h"

namespace lyco {
namespace {

constexpr int kVideoLongSide = 1280;
constexpr double kShownPerSecond = 3;
constexpr std::size_t kSampledPasses = 4;

struct NumberedBox {
  cv::Rect box;
  int fruit = 0;  ///< 0 for one that was left out.
};

cv::Mat numbered(const cv::Mat& image, const std::vector<NumberedBox>& boxes,
                 const CountedRows& counted) {
  const double scale = 1.0 * kVideoLongSide / std::max(image.cols, image.rows);
  cv::Mat picture;
  resize_image(image, picture,
               scale_size(image.size(), scale / 2) * 2);  // Encoders need even sides.
  for (const auto& [box, fruit] : boxes) {
    const Box scaled = Box::of(box).scaled(scale, scale);
    const cv::RotatedRect ring(scaled.centre(), cv::Size2d(scaled.width, scaled.height), 0);
    if (fruit == 0) {
      cv::ellipse(picture, ring, cv::Scalar::all(170), 1, cv::LINE_AA);
      continue;
    }
    const cv::Scalar rgb = ripeness_colour(counted.fruit[fruit - 1].ripe);
    cv::ellipse(picture, ring, rgb, 2, cv::LINE_AA);
    const std::string number = std::to_string(fruit);
    const cv::Point origin =
        cv::Point(scaled.centre()) + cv::Point(-8 * static_cast<int>(number.size()), 8);
    cv::putText(picture, number, origin, cv::FONT_HERSHEY_SIMPLEX, 0.8, cv::Scalar(), 5,
                cv::LINE_AA);
    cv::putText(picture, number, origin, cv::FONT_HERSHEY_SIMPLEX, 0.8, rgb, 2, cv::LINE_AA);
  }
  return picture;
}

/// Of a video its name, and else the row, the side and the camera, in characters that any disk
/// takes.
std::string video_name(const SurveyedFrame& frame, bool is_video) {
  std::string name = is_video ? frame.name.substr(0, frame.name.rfind('.')) : "row-" + frame.row;
  for (const std::string& part : {frame.side, is_video ? "" : frame.camera})
    name += part.empty() ? "" : "-" + part;
  std::ranges::replace_if(
      name,
      [](char c) { return std::string_view(R"(/\:*?"<>|)").find(c) != std::string_view::npos; },
      '_');
  return fmt::format("{}/{}.mp4", kOverlaysName, name);
}

}  // namespace

void write_numbered_videos(const SurveyResult& result, Share share, const OutputFolder& folder) {
  if (share == Share::kNone) return;
  const CountedRows& counted = result.counted;
  std::vector<std::vector<NumberedBox>> boxes(counted.frames.size());
  for (const LeftOut& one : result.left_out) boxes[one.view.frame].push_back({one.view.box});
  for (int number = 1; const CountedFruit& fruit : counted.fruit) {
    for (const FruitView& view : fruit.views) boxes[view.frame].push_back({view.box, number});
    ++number;
  }
  std::map<std::string, std::vector<int>> by_name;
  for (int i = 0; const SurveyedFrame& frame : counted.frames) {
    if (!frame.size.empty())
      by_name[video_name(frame, frame.number && result.cameras.empty())].push_back(i);
    ++i;
  }
  const std::vector<std::pair<std::string, std::vector<int>>> passes(by_name.begin(),
                                                                     by_name.end());
  fs::create_directory(folder.staged(kOverlaysName));
  tbb::parallel_for(std::size_t{0},
                    share == Share::kAll ? passes.size() : std::min(passes.size(), kSampledPasses),
                    [&](std::size_t i) {
                      const auto& [name, frames] = passes[i];
                      std::unique_ptr<VideoWriter> video;
                      reread_in_order(counted.frames, frames, [&](int frame, const cv::Mat& image) {
                        const cv::Mat picture = numbered(image, boxes[frame], counted);
                        within(name, [&] {
                          if (!video)
                            video =
                                create_video(folder.staged(name), picture.size(), kShownPerSecond);
                          video->add(picture);
                        });
                      });
                    });
}

}  // namespace lyco
