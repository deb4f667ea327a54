#include <algorithm>
#include <memory>
#include <opencv2/calib3d.hpp>
#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

#include "lyco/core/statistics.h"
#include "lyco/tracking/pose/modules/entries.h"

namespace lyco {
namespace {

constexpr int kWantedCorners = 150;
constexpr std::size_t kLeastCorners = 14;
constexpr std::size_t kLeastAcrossJump = 30;  ///< Two dozen may match by chance.
constexpr int kCornerSpacingPx = 14;
constexpr int kPyramidLevels = 3;
const cv::Size kWindow(13, 13);
/// A new keyframe is due when the near corners have moved by this share of the image's mean side.
constexpr double kKeyframeMove = 0.075;
/// Frames with corners that match none of the last good frame's, before that is taken for a cut.
constexpr int kPatience = 3;

struct Followed {
  int id = 0;
  cv::Point2f at;
  cv::Point2f at_keyframe;
  cv::Point2f velocity;  ///< In pixels a frame.
};

struct Image {
  cv::Mat grey;
  std::vector<cv::Mat> pyramid;

  explicit Image(cv::Mat pixels) : grey(std::move(pixels)) {
    cv::buildOpticalFlowPyramid(grey, pyramid, kWindow, kPyramidLevels);
  }
};

/// Their normalised cross-correlation. It falls where a leaf has come in front, and across a cut.
double correlation(const cv::Mat& a, cv::Point2f in_a, const cv::Mat& b, cv::Point2f in_b) {
  cv::Matx<float, 9, 9> first;
  cv::Matx<float, 9, 9> second;
  cv::getRectSubPix(a, {9, 9}, in_a, first, CV_32F);
  cv::getRectSubPix(b, {9, 9}, in_b, second, CV_32F);
  const auto ones = cv::Matx<float, 9, 9>::ones();
  first -= ones * (first.dot(ones) / 81);
  second -= ones * (second.dot(ones) / 81);
  return first.dot(second) / std::sqrt(first.dot(first) * second.dot(second) + 1);
}

/// The corners that are found again in `after`, starting from where their velocities lead.
std::vector<Followed> follow(const Image& before, const Image& after,
                             const std::vector<Followed>& corners, int levels) {
  constexpr double kLeastCorrelation = 0.75;
  if (corners.empty()) return {};
  std::vector<cv::Point2f> from;
  std::vector<cv::Point2f> to;
  for (const Followed& corner : corners) {
    from.push_back(corner.at);
    to.push_back(corner.at + corner.velocity);
  }
  std::vector<uchar> found;
  cv::calcOpticalFlowPyrLK(before.pyramid, after.pyramid, from, to, found, cv::noArray(), kWindow,
                           levels, {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 8, 0.03},
                           cv::OPTFLOW_USE_INITIAL_FLOW, 1e-5);
  const cv::Rect2f inside(3, 3, static_cast<float>(after.grey.cols - 7),
                          static_cast<float>(after.grey.rows - 7));
  std::vector<Followed> kept;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (found[i] != 0 && inside.contains(to[i]) &&
        correlation(before.grey, from[i], after.grey, to[i]) > kLeastCorrelation)
      kept.push_back({corners[i].id, to[i], corners[i].at_keyframe, to[i] - from[i]});
  }
  return kept;
}

std::vector<cv::Point2f> find_corners(const cv::Mat& grey, int count, int spacing_px,
                                      const std::vector<Followed>& known = {}) {
  constexpr int kRim = 6;
  constexpr double kLeastContrast = 3;
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(grey, mean, deviation);
  if (count <= 0 || deviation[0] < kLeastContrast || std::min(grey.rows, grey.cols) <= 2 * kRim)
    return {};
  cv::Mat free = cv::Mat::zeros(grey.size(), CV_8U);
  free(cv::Rect(kRim, kRim, grey.cols - 2 * kRim, grey.rows - 2 * kRim)) = 255;
  for (const Followed& corner : known) cv::circle(free, corner.at, spacing_px, 0, cv::FILLED);
  std::vector<cv::Point2f> points;
  cv::goodFeaturesToTrack(grey, points, count, 0.005, spacing_px, free, 5);
  return points;
}

/// Across a jump that is too long for Lucas-Kanade: gives the corners the velocities at which their
/// descriptors match, and leaves out those without a match.
std::vector<Followed> match_descriptors(const cv::Mat& before, const cv::Mat& after,
                                        const std::vector<Followed>& corners) {
  constexpr int kPatch = 21;
  const auto orb = cv::ORB::create(0, 1.2F, 1, kPatch / 2 + 1, 0, 2, cv::ORB::FAST_SCORE, kPatch);
  std::vector<cv::KeyPoint> from;
  std::vector<cv::KeyPoint> to;
  from.reserve(corners.size());
  // The camera hardly rolls between frames, so every patch is taken upright.
  for (const Followed& corner : corners)
    from.emplace_back(corner.at, kPatch, 0, 0, 0, static_cast<int>(from.size()));
  for (const cv::Point2f point : find_corners(after, 900, 4)) to.emplace_back(point, kPatch, 0);
  cv::Mat from_descriptors;
  cv::Mat to_descriptors;
  orb->compute(before, from, from_descriptors);
  orb->compute(after, to, to_descriptors);
  if (from.empty() || to.size() < 2) return {};
  std::vector<std::vector<cv::DMatch>> matches;
  cv::BFMatcher(cv::NORM_HAMMING).knnMatch(from_descriptors, to_descriptors, matches, 2);
  std::vector<Followed> matched;
  for (const std::vector<cv::DMatch>& two : matches) {
    if (two[0].distance >= 0.85 * two[1].distance) continue;
    Followed& corner = matched.emplace_back(corners[from[two[0].queryIdx].class_id]);
    corner.velocity = to[two[0].trainIdx].pt - corner.at;
  }
  return matched;
}

/// Those that one move of the camera explains, by RANSAC. Corners that match by chance fit a few
/// epipolar lines too, but not the moves of their neighbours.
std::vector<Followed> consistent(std::vector<Followed> corners) {
  constexpr double kNeighbourPx = 70;
  const std::vector<Followed> all = corners;
  std::erase_if(corners, [&](const Followed& corner) {
    return std::ranges::count_if(all, [&](const Followed& other) {
             return cv::norm(other.at - corner.at) < kNeighbourPx &&
                    cv::norm(other.velocity - corner.velocity) <
                        4 + 0.15 * cv::norm(corner.velocity);
           }) < 3;
  });
  if (corners.size() < kLeastCorners) return {};
  std::vector<cv::Point2f> from;
  std::vector<cv::Point2f> to;
  for (const Followed& corner : corners) {
    from.push_back(corner.at - corner.velocity);
    to.push_back(corner.at);
  }
  std::vector<uchar> fits(corners.size());
  cv::findFundamentalMat(from, to, cv::FM_RANSAC, 2.5, 0.99, 200, fits);
  std::vector<Followed> kept;
  for (std::size_t i = 0; i < fits.size(); ++i) {
    if (fits[i] != 0) kept.push_back(corners[i]);
  }
  return kept;
}

/// Any stalk or gutter matches any other, so corners along one line do not bridge a cut.
bool lie_on_a_line(const std::vector<Followed>& corners) {
  constexpr double kLeastOffPx = 8;
  std::vector<cv::Point2f> points(corners.size());
  std::ranges::transform(corners, points.begin(), &Followed::at);
  cv::Vec4f line;
  cv::fitLine(points, line, cv::DIST_L1, 0, 0.1, 0.01);
  Weighted off;
  for (const cv::Point2f point : points)
    off.add(std::abs((point - cv::Point2f(line[2], line[3])).cross({line[0], line[1]})));
  return off.median().value_or(0) < kLeastOffPx;
}

class LucasKanadeTracker : public CornerTracker {
 public:
  std::optional<Keyframe> add(const cv::Mat& grey, double time_s) override {
    ++number_;
    Image image(grey);
    if (!last_ || last_->grey.size() != grey.size()) return start_anew(std::move(image), time_s);

    const bool is_due = is_keyframe_due();
    if (is_due) add_corners(kWantedCorners, kCornerSpacingPx);
    std::vector<Followed> found = follow(*last_, image, corners_, kPyramidLevels);
    const bool jumped = found.size() < kLeastCorners || 3 * found.size() < corners_.size();
    if (jumped) found = follow_jump(image);
    if (found.size() < kLeastCorners) {
      // A blurred or covered frame is passed over, as the next may show the same place again.
      const bool is_elsewhere =
          find_corners(grey, kWantedCorners, kCornerSpacingPx).size() > 2 * kLeastCorners;
      const bool gives_up =
          (is_elsewhere && ++misses_ >= kPatience) || time_s - last_time_s_ > kLongestGapS;
      return gives_up ? start_anew(std::move(image), time_s) : std::nullopt;
    }
    std::optional<Keyframe> keyframe = is_due || jumped ? finish() : std::nullopt;
    if (keyframe) {
      for (Followed& corner : found) corner.at_keyframe = corner.at - corner.velocity;
    }
    corners_ = std::move(found);
    move_on(std::move(image), time_s);
    return keyframe;
  }

  int candidate() const override { return last_number_; }

  std::optional<Keyframe> finish() override {
    if (!last_) return std::nullopt;
    const cv::Size size = last_->grey.size();
    const cv::Point2f centre = cv::Point2f(cv::Point(size.width - 1, size.height - 1)) / 2;
    Keyframe keyframe{last_number_};
    for (const Followed& corner : corners_)
      keyframe.corners.push_back(
          {corner.id, (corner.at - centre) / std::max(size.width, size.height)});
    at_keyframe_ = corners_.size();
    keyframe_time_s_ = last_time_s_;
    return keyframe;
  }

 private:
  static constexpr double kLongestGapS = 1.5;

  std::optional<Keyframe> start_anew(Image image, double time_s) {
    std::optional<Keyframe> last = finish();
    corners_.clear();
    at_keyframe_ = 0;
    move_on(std::move(image), time_s);
    return last;
  }

  void move_on(Image image, double time_s) {
    last_ = std::make_unique<Image>(std::move(image));
    last_number_ = number_;
    last_time_s_ = time_s;
    misses_ = 0;
  }

  /// Whether the last frame is to be one. It is chosen so that the next step would go too far.
  bool is_keyframe_due() const {
    if (at_keyframe_ == 0 || 2 * corners_.size() < at_keyframe_) return true;
    Weighted moves;
    for (const Followed& corner : corners_)
      moves.add(cv::norm(corner.at + corner.velocity / 2 - corner.at_keyframe));
    const double share =
        moves.quantile(0.7).value_or(0) / (kKeyframeMove * std::sqrt(last_->grey.total()));
    // A camera that hardly moves still gets a few looks at its fruit.
    const double waited_s = last_time_s_ - keyframe_time_s_;
    return share + waited_s / 1.5 > 1;
  }

  void add_corners(int wanted, int spacing_px) {
    // A new corner is expected to move as its nearest neighbour does.
    const std::vector<Followed> known = corners_;
    for (const cv::Point2f point :
         find_corners(last_->grey, wanted - static_cast<int>(known.size()), spacing_px, known)) {
      const auto nearest = std::ranges::min_element(known, {}, [&](const Followed& other) {
        return (other.at - point).dot(other.at - point);
      });
      corners_.push_back(
          {next_id_++, point, point, nearest == known.end() ? cv::Point2f() : nearest->velocity});
    }
  }

  std::vector<Followed> follow_jump(const Image& image) {
    const std::size_t known = corners_.size();
    add_corners(4 * kWantedCorners, kCornerSpacingPx / 3);
    std::vector<Followed> found =
        consistent(follow(*last_, image, match_descriptors(last_->grey, image.grey, corners_), 0));
    if (found.size() < kLeastAcrossJump || lie_on_a_line(found)) found.clear();
    found.resize(std::min<std::size_t>(found.size(), kWantedCorners));
    const auto is_lost = [&](const Followed& corner) {
      return std::ranges::find(found, corner.id, &Followed::id) == found.end();
    };
    corners_.erase(std::remove_if(corners_.begin() + static_cast<std::ptrdiff_t>(known),
                                  corners_.end(), is_lost),
                   corners_.end());
    return found;
  }

  int number_ = -1;
  std::unique_ptr<Image> last_;  ///< The last frame that was followed, in which `corners_` lie.
  int last_number_ = -1;
  double last_time_s_ = 0;
  std::vector<Followed> corners_;
  int next_id_ = 0;
  int misses_ = 0;
  std::size_t at_keyframe_ = 0;  ///< How many corners the last keyframe had.
  double keyframe_time_s_ = 0;
};

}  // namespace
}  // namespace lyco

lyco::CornerTracker* lyco_track_corners() { return new lyco::LucasKanadeTracker(); }
