#pragma once

#include "lyco/measure/markers.h"

// OpenCV's library for tags brings its library for networks, and the two would add half to every
// program's start-up time. So the code that calls them is loaded on first use.

extern "C" {
/// Its corners are as OpenCV gives them: pixels of the outline, with centres at whole numbers.
[[gnu::visibility("default")]] void lyco_read_tags(const cv::Mat& grey,
                                                   std::vector<lyco::MarkerSighting>& tags);
[[gnu::visibility("default")]] void lyco_draw_tag(int id, cv::Mat& cells);
}
