#pragma once

#include <string>

#include "lyco/core/path.h"

namespace lyco {

/// A picture from testing/files, in a format that lyco cannot write.
fs::path test_file(const fs::path& name);

/// Runs the `ffmpeg` program in `folder`. Its failure fails the test.
void run_ffmpeg(const fs::path& folder, const std::string& arguments);

/// The same as `photo`, which is a JPEG file, with EXIF data that say when it was taken.
std::string dated_jpeg(std::string photo, const std::string& day);

}  // namespace lyco
