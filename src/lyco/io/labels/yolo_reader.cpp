#include "lyco/io/labels/yolo_reader.h"

#include <algorithm>
#include <set>
#include <sstream>

#include "lyco/core/text.h"
#include "lyco/io/labels/folder_readers.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/io/labels/text_file.h"

namespace lyco {
namespace {

/// Tools round outwards a little, and some let a box overhang the image.
constexpr double kMaxOverhang = 0.5;
constexpr int kMaxClassNumber = 9999;
/// Its class, centre and size.
constexpr std::size_t kBoxNumbers = 5;

/// A class; a box's centre and size, or a polygon's points; perhaps a score; perhaps a track id.
struct YoloLine {
  std::size_t number = 0;
  std::vector<double> values;
  bool ends_in_digits = false;  ///< As an id does, without a decimal point.
};

std::string name_of(double number, const YoloClasses& classes) {
  if (number < 0 || number > kMaxClassNumber || number != std::floor(number)) {
    throw Error("the class {} is not a whole number from 0 to {}", number, kMaxClassNumber);
  }
  if (classes.names.empty()) return fmt::format("{}", number);
  const auto name = classes.names.find(static_cast<int>(number));
  if (name == classes.names.end()) {
    throw Error("the class {} is not among the {} named", number, classes.names.size());
  }
  return name->second;
}

std::vector<double> read_values(const std::string& line, const YoloClasses& classes) {
  std::vector<double> values;
  std::istringstream words(line);
  for (std::string word; words >> word;) {
    const std::optional<double> value = parse_number(word);
    if (!value) {
      require_utf8(word);
      throw Error(
          "\"{:.40}\" is not a number; numbers have a decimal point and spaces between them", word);
    }
    values.push_back(*value);
  }
  if (values.size() < kBoxNumbers) throw Error("has {} numbers, but a box needs 5", values.size());
  if (values.size() >= kBoxNumbers + classes.key_point_numbers) {
    const auto key_points = values.begin() + kBoxNumbers;
    values.erase(key_points, key_points + classes.key_point_numbers);
  }
  return values;
}

Polygon pairs_in(const std::vector<double>& values) {
  Polygon points;
  for (std::size_t i = 1; i + 1 < values.size(); i += 2) {
    points.emplace_back(values[i], values[i + 1]);
  }
  return points;
}

/// Whether a line that ends in 1 is a polygon whose last point lies on the image's bottom edge.
/// A score and the id 1 would make a triangle of a box, or a long spike in an outline.
bool ends_on_bottom_edge(const std::vector<double>& values) {
  Polygon others = pairs_in(values);
  if (values.size() % 2 == 0 || others.size() <= 3) return false;
  const cv::Point2d last = others.back();
  others.pop_back();
  const Box box = bounding_box({&others, 1});
  return std::max({box.x - last.x, last.x - box.right(), last.y - box.bottom()}) <= box.long_side();
}

/// A tracker ends every line of a frame with another whole number, from 1 up.
bool has_track_ids(const std::vector<YoloLine>& lines) {
  std::set<double> ids;
  for (const YoloLine& line : lines) {
    const double id = line.values.back();
    if (line.values.size() == kBoxNumbers || !line.ends_in_digits || id < 1) return false;
    if (!ids.insert(id).second) return false;
  }
  return ids != std::set{1.0} || !ends_on_bottom_edge(lines.front().values);
}

std::optional<Instance> read_instance(const std::vector<double>& values, cv::Size size,
                                      Remarks& remarks) {
  Polygon points = pairs_in(values);
  for (cv::Point2d& point : points) {
    if (std::max(std::abs(point.x - 0.5), std::abs(point.y - 0.5)) > 0.5 + kMaxOverhang) {
      throw Error("({}, {}) should be shares of the image from 0 to 1, not pixels or track ids",
                  point.x, point.y);
    }
    point = {point.x * size.width, point.y * size.height};
  }
  std::optional<Instance> instance =
      points.size() == 2
          ? boxed_instance(Box::between(points[0] - points[1] / 2, points[0] + points[1] / 2), size,
                           remarks)
          : outlined_instance({std::move(points)}, size, remarks);
  if (!instance || values.size() % 2 != 0) return instance;
  if (values.back() < 0 || values.back() > 1) {
    throw Error(
        "ends in {}, which is no score from 0 to 1; track ids must end every line, and differ",
        values.back());
  }
  instance->score = values.back();
  return instance;
}

void read_objects(const YoloFile& file, LabelledImage& image, Labels& part) {
  const auto on_line = [&](std::size_t number, const auto& read) {
    Remarks::collect(
        part.findings, [&] { return fmt::format("{}: line {}", file.path.string(), number); },
        read);
  };
  std::vector<YoloLine> lines;
  for (std::size_t number = 0; const std::string& text : read_lines(file.path)) {
    ++number;
    if (text.empty() || text.starts_with('#')) continue;
    on_line(number, [&](Remarks& /*remarks*/) {
      const bool digits = text.find_last_not_of("0123456789") == text.find_last_of(" \t");
      lines.push_back({number, read_values(text, *file.classes), digits});
    });
  }
  const bool tracked = has_track_ids(lines);
  for (YoloLine& line : lines) {
    if (tracked) line.values.pop_back();
    on_line(line.number, [&](Remarks& remarks) {
      std::optional<Instance> instance = read_instance(line.values, image.size, remarks);
      if (!instance) return;
      instance->class_index = part.add_class(name_of(line.values.front(), *file.classes));
      image.instances.push_back(std::move(*instance));
    });
  }
}

/// A rectangle's diagonals have one length and one midpoint; here, to within rounding.
bool is_rectangle(const Polygon& corners) {
  const double diagonal = cv::norm(corners[2] - corners[0]);
  const double flaw = std::abs(cv::norm(corners[3] - corners[1]) - diagonal) +
                      cv::norm(corners[0] + corners[2] - corners[1] - corners[3]);
  return flaw < 0.1 * diagonal;
}

/// An oriented box is written as a polygon of its four corners, so only the whole set tells the two
/// apart. Some are no rectangles, as tools cut them off at the image's edge.
bool has_oriented_boxes(const Labels& labels) {
  std::size_t rectangles = 0;
  for (const LabelledImage& image : labels.images) {
    for (const Instance& instance : image.instances) {
      if (instance.polygons.empty() || instance.polygons.front().size() != 4) return false;
      if (is_rectangle(instance.polygons.front())) ++rectangles;
    }
  }
  return 2 * rectangles >= labels.fruit_count();
}

void replace_outlines_by_boxes(Labels& labels) {
  for (LabelledImage& image : labels.images) {
    for (Instance& instance : image.instances) {
      instance.box = bounding_box(instance.polygons);
      instance.area = instance.box.area();
      instance.mask.reset();
      instance.polygons.clear();
    }
  }
}

}  // namespace

void read_yolo_files(const std::vector<YoloFile>& files, Labels& labels) {
  std::set<const YoloClasses*> lists;
  for (const YoloFile& file : files) {
    if (!lists.insert(file.classes).second) continue;
    for (const auto& [number, name] : file.classes->names) {
      labels.add_class(name);
      if (lists.size() == 1) labels.category_ids.emplace_back(std::to_string(number), name);
    }
  }
  read_each(
      files.size(), labels,
      [&](std::size_t i) { return files[i].path.empty() ? labels.source : files[i].path; },
      [&](std::size_t i, Labels& part, Remarks& /*remarks*/) {
        LabelledImage image = files[i].image;
        image.size = stated_or_actual_size(image.size.width, image.size.height, part, image);
        if (!files[i].path.empty()) read_objects(files[i], image, part);
        part.images.push_back(std::move(image));
      });
  if (has_oriented_boxes(labels)) replace_outlines_by_boxes(labels);
  if (std::ranges::any_of(lists, [](const YoloClasses* list) { return list->names.empty(); })) {
    labels.findings.push_back(
        {.message = labels.source.string() +
                    ": has no class names in a data.yaml or classes.txt, so its classes are named "
                    "by number"});
  }
}

}  // namespace lyco
