#pragma once

#include "lyco/io/video/footage.h"

// A module defines one of these. The caller owns what it returns.

extern "C" {
lyco::Footage* lyco_open(const lyco::fs::path& path);
lyco::VideoWriter* lyco_create(const lyco::fs::path& path, cv::Size size, double frames_per_s);
}
