#pragma once

#include <istream>
#include <string>

#include "lyco/io/video/footage.h"

// The caller owns what these return. Both modules define the first, and `video` defines the rest.

extern "C" {
lyco::Footage* lyco_open(const lyco::fs::path& path);
bool lyco_holds_video(const lyco::fs::path& path);
lyco::VideoWriter* lyco_create(const lyco::fs::path& path, cv::Size size, double frames_per_s);
/// The main picture of a HEIC or AVIF file, and its EXIF data.
void lyco_decode_heif(std::istream& file, cv::Mat& image);
void lyco_heif_exif(std::istream& file, std::string& exif);
}
