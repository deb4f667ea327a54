#include "lyco/sources/plot_photos.h"

#include <algorithm>
#include <map>
#include <opencv2/imgproc.hpp>

#include "lyco/core/error.h"
#include "lyco/io/image/image_file.h"
#include "lyco/tracking/pose/corner_tracker.h"
#include "lyco/trial/named_plots.h"

namespace lyco {
namespace {

/// The paths of one plot's photos.
using Album = std::vector<std::string>;

/// Empty for a photo that cannot be read, which fails by name when it is analysed.
cv::Mat tracked_grey(const std::string& path) {
  try {
    const cv::Mat image = read_image(path);
    cv::Mat small;
    resize_image(
        image, small,
        scale_size(image.size(), 1.0 * kTrackedLongSide / std::max(image.cols, image.rows)));
    cv::cvtColor(small, small, cv::COLOR_RGB2GRAY);
    return small;
  } catch (const Error&) {
    return {};
  }
}

/// By the photos' paths. After so long a pause, a CornerTracker takes every frame for a keyframe.
std::map<std::string, std::vector<Corner>> corners_in(const Album& album) {
  constexpr double kPauseS = 60;
  std::map<std::string, std::vector<Corner>> corners;
  if (album.size() < 2) return corners;
  const std::unique_ptr<CornerTracker> tracker = make_corner_tracker();
  Album followed;
  const auto keep = [&](const std::optional<CornerTracker::Keyframe>& keyframe) {
    if (keyframe) corners[followed.at(keyframe->number)] = keyframe->corners;
  };
  for (const std::string& path : album) {
    const cv::Mat grey = tracked_grey(path);
    if (grey.empty()) continue;
    followed.push_back(path);
    keep(tracker->add(grey, kPauseS * static_cast<double>(followed.size())));
  }
  keep(tracker->finish());
  return corners;
}

}  // namespace

SurveySource read_plot_photos(SurveySource source, const Layout& layout) {
  const auto stem_of = [](const InputFile& file) {
    return fs::path(file.name).replace_extension().string();
  };
  std::vector<std::string> stems(source.files.size());
  std::ranges::transform(source.files, stems.begin(), stem_of);
  const std::map<std::string, std::size_t> plots = match_to_plots(stems, layout);
  const auto row_of = [&](const InputFile& file) {
    const auto plot = plots.find(stem_of(file));
    return plot == plots.end() ? stem_of(file) : layout.plots[plot->second].name;
  };
  std::ranges::stable_sort(source.files, {}, row_of);

  std::vector<SurveySource::Stamp> stamps;
  std::map<std::string, Album> albums;
  for (const InputFile& file : source.files) {
    stamps.push_back({{.row = row_of(file)}});
    albums[row_of(file)].push_back(file.path);
  }
  source.stamp_files(std::move(stamps));
  // A whole plot is matched when its first photo comes, so shards may split it anywhere.
  source.place = [stamp = std::move(source.place), albums = std::move(albums), row = std::string(),
                  corners = std::map<std::string, std::vector<Corner>>()](Frame& frame) mutable {
    stamp(frame);
    if (frame.place && frame.place->row != row) {
      row = frame.place->row;
      corners = corners_in(albums.at(row));
    }
    frame.corners = corners[frame.path];
  };
  return source;
}

}  // namespace lyco
