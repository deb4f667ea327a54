#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <sstream>

#include "lyco/core/error.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/labels/reader.h"
#include "lyco/io/labels/yolo_set.h"
#include "lyco/io/rig_file.h"
#include "lyco/io/rle.h"
#include "lyco/io/table/workbook.h"
#include "lyco/io/utf8.h"
#include "lyco/io/video/bag.h"
#include "lyco/net/model_file.h"
#include "lyco/run/read_season.h"
#include "lyco/trial/harvest/pickings.h"
#include "lyco/trial/layout.h"

// libFuzzer's entry point. An input's first character chooses the reader, and the rest is the file.
// A reader may refuse it with an Error; anything else is a finding.

namespace lyco {
namespace {

const fs::path& scratch_folder() {
  static const fs::path folder = fs::absolute(fmt::format("scratch/{}/files", getpid()));
  return folder;
}

/// Lays `text` down as `name`, in a folder for its kind with the files that it goes with.
fs::path lay_down(char kind, const fs::path& name, std::string_view text) {
  const fs::path folder = scratch_folder() / std::string(1, kind);
  if (!fs::exists(folder)) {
    write_plainly(folder / "a.jpg", encode_image(cv::Mat::zeros(48, 64, CV_8UC3), ".jpg"));
    write_plainly(folder / "truth.json", R"({"images": [{"id": 1, "width": 64, "height": 48}],
        "categories": [{"id": 1, "name": "t"}], "annotations": []})");
    if (kind == 'n' || kind == 'c' || kind == 'u')
      write_plainly(folder / "a.txt", "0 0.5 0.5 0.2 0.2\n");
    if (kind == 'u') write_plainly(folder / "data.yaml", "val: .\nnames: [t]\n");
  }
  write_plainly(folder / name, text);
  return folder / name;
}

/// Whatever was read must come through the run-length code unchanged.
void check_masks(const Labels& labels) {
  for (const LabelledImage& image : labels.images) {
    for (const Instance& instance : image.instances) {
      if (instance.mask && decode_rle(encode_rle(*instance.mask), image.size) != *instance.mask) {
        std::abort();
      }
    }
  }
}

/// A zip file of the parts in `text`, each a line with its name and then its XML, between form
/// feeds. A mutated zip file would hardly ever get past its checksums.
fs::path lay_down_workbook(char kind, std::string_view text) {
  std::map<std::string, std::string> parts;
  for (const auto piece : std::views::split(text, '\f')) {
    const std::string part(piece.begin(), piece.end());
    parts[part.substr(0, part.find('\n'))] = part.substr(part.find('\n') + 1);
  }
  fs::path path = lay_down(kind, "harvest.xlsx", "");
  write_zip(path, parts);
  return path;
}

/// A set's file may name any folder, so only those that stay in the scratch folder are followed.
void read_set(const fs::path& file) {
  const YoloSet set = read_yolo_set(file);
  const auto leaves = [](const std::string& path) {
    return path.starts_with('/') || path.starts_with("..");
  };
  if (leaves(set.path) ||
      std::ranges::any_of(set.splits | std::views::values | std::views::join, leaves))
    return;
  check_masks(inspect_labels(file, {}));
}

void read_photo(const fs::path& path) {
  photo_time(path);
  for (const int page : pages_of(path)) read_page(path, page);
  read_image(path);
}

/// A bag that was given an index must be found to have one.
void mend_bag(std::string_view bytes) {
  std::istringstream bag{std::string(bytes)};
  std::ostringstream copy;
  reindex_bag(bag, copy);
  if (!has_index(lay_down('b', "mended.bag", copy.str()))) std::abort();
}

void check_escaping(std::string_view text) {
  const std::string once = escape_bad_utf8(text);
  if (escape_bad_utf8(once) != once) std::abort();
}

void read_as(char kind, std::string_view text) {
  Progress silent;
  const auto read = [&](const char* name) {
    check_masks(inspect_labels(lay_down(kind, name, text), {}));
  };
  if (kind == 'j') read("a.json");  // COCO or labelme
  if (kind == 'x') read("a.xml");   // Pascal VOC or CVAT
  if (kind == 'y') read("a.txt");
  if (kind == 'n') read_set(lay_down(kind, "data.yaml", text));
  if (kind == 'c') inspect_labels(lay_down(kind, "classes.txt", text).parent_path() / "a.txt", {});
  if (kind == 'r' || kind == 'u') {  // Results, for COCO labels or for those of Ultralytics.
    const fs::path results = lay_down(kind, "results.json", text);
    const fs::path truth = results.parent_path() / (kind == 'r' ? "truth.json" : "data.yaml");
    check_masks(read_with_predictions(truth, results, {}, silent).found);
  }
  if (kind == 'i') read_photo(lay_down(kind, "photo", text));
  if (kind == 'b') mend_bag(text);
  if (kind == 'e') check_escaping(text);
  if (kind == 'g') read_rig(lay_down(kind, "rig.toml", text));
  if (kind == 'l') read_layout(lay_down(kind, "layout.csv", text), {"1", "R02"}, silent);
  if (kind == 'h') read_pickings(lay_down(kind, "harvest.csv", text), {"007", "b"}, silent);
  if (kind == 'w') read_pickings(lay_down_workbook(kind, text), {"007", "b"}, silent);
  if (kind == 'p') read_season({lay_down(kind, "plots.csv", text)}, silent);
  if (kind == 'm') {
    // The header's length goes in front, or hardly any input would get past it.
    const std::uint64_t length = std::min(text.find('\n'), text.size());
    decode_model(std::string(reinterpret_cast<const char*>(&length), sizeof length).append(text));
  }
}

}  // namespace
}  // namespace lyco

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return -1;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  try {
    lyco::read_as(input.front(), input.substr(1));
  } catch (const lyco::Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
  return 0;
}
