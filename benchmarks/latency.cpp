// Usage: lyco-latency FOLDER CORES ROUNDS
// Prints the seconds that the C++ interface takes for each of the folder's frames, once in memory.

#include <fmt/format.h>
#include <lyco/lyco.h>

#include <set>

#include "lyco/core/stopwatch.h"
#include "lyco/io/image/image_file.h"

int main(int argc, char** argv) try {
  using namespace lyco;
  const std::vector<std::string> arguments(argv, argv + argc);
  std::vector<cv::Mat> frames;
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(arguments.at(1)), {}))
    frames.push_back(read_image(path));
  const api::Detector detector({.cores = std::stoi(arguments.at(2))});
  std::vector<double> seconds;
  for (int round = 0; round <= std::stoi(arguments.at(3)); ++round) {
    for (const cv::Mat& frame : frames) {
      const Stopwatch watch;
      detector.detect({frame.data, frame.cols, frame.rows});
      if (round > 0) seconds.push_back(watch.seconds());
    }
  }
  for (const double one : seconds) fmt::print("{}\n", one);
  return 0;
} catch (const std::exception& error) {
  std::ignore = std::fputs(error.what(), stderr);
  return 1;
}
