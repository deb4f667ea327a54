#include "lyco/measure/modules/aruco.h"

#include <opencv2/objdetect/aruco_detector.hpp>

namespace {

const cv::aruco::ArucoDetector& detector() {
  static const cv::aruco::ArucoDetector kDetector = [] {
    cv::aruco::Dictionary tags = cv::aruco::getPredefinedDictionary(cv::aruco::DICT_APRILTAG_36h10);
    // Tags differ in ten cells. With two put right, one random pattern in 11,000 is some tag.
    tags.maxCorrectionBits = 2;
    cv::aruco::DetectorParameters how;
    how.errorCorrectionRate = 1;
    how.adaptiveThreshWinSizeMin = how.adaptiveThreshWinSizeMax = 15;
    how.minMarkerPerimeterRate = 0.1;
    how.polygonalApproxAccuracyRate = 0.04;
    how.minDistanceToBorder = 1;
    how.maxErroneousBitsInBorderRate = 0.1;
    how.perspectiveRemoveIgnoredMarginPerCell = 0.3;
    return cv::aruco::ArucoDetector(tags, how);
  }();
  return kDetector;
}

}  // namespace

void lyco_read_tags(const cv::Mat& grey, std::vector<lyco::MarkerSighting>& tags) {
  std::vector<std::vector<cv::Point2f>> corners;
  std::vector<int> ids;
  detector().detectMarkers(grey, corners, ids);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    tags.push_back({ids[i], {corners[i][0], corners[i][1], corners[i][2], corners[i][3]}});
  }
}

void lyco_draw_tag(int id, cv::Mat& cells) {
  detector().getDictionary().generateImageMarker(id, lyco::kMarkerCells, cells);
}
