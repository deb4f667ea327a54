#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <sstream>

#include "lyco/core/text.h"
#include "lyco/io/labels/folder_readers.h"
#include "lyco/io/labels/pixels.h"

namespace lyco {
namespace {

using ClassNames = std::map<int, std::string>;

/// Tools round outwards a little, and some let a box overhang the image.
constexpr double kMaxOverhang = 0.5;
constexpr int kMaxClassNumber = 9999;

/// Unlike std::getline's, these lines may end in a bare carriage return too.
std::vector<std::string> lines_of(std::string text) {
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.emplace_back(trim(line));
  return lines;
}

ClassNames read_yaml_names(const fs::path& file) {
  ClassNames names;
  try {
    const YAML::Node root = YAML::Load(read_text(file));
    const YAML::Node list = root.IsMap() ? root["names"] : YAML::Node();
    if (!list) return names;
    if (root.IsMap() && root["kpt_shape"]) {
      throw Error("describes key points; export boxes or polygons");
    }
    for (int i = 0; const auto& entry : list) {
      const YAML::Node name = list.IsMap() ? entry.second : static_cast<const YAML::Node&>(entry);
      if (!name.IsScalar()) throw Error("\"names\" should list one name for each class");
      names[list.IsMap() ? entry.first.as<int>() : i++] = name.Scalar();
    }
  } catch (const YAML::Exception& error) {
    throw Error("is not valid YAML: {}", error.what());
  }
  return names;
}

ClassNames read_listed_names(const fs::path& file) {
  ClassNames names;
  for (const std::string& line : lines_of(read_text(file))) {
    if (!line.empty()) names.emplace(names.size(), line);
  }
  return names;
}

bool lists_names(const fs::path& file) {
  return file.filename() == "classes.txt" || extension_of(file) == ".names";
}

/// From the nearest data.yaml, classes.txt or .names file: in the folder, below it, or up to two
/// folders above, where it lies when the user names one split of a set.
ClassNames find_names(const FolderListing& folder) {
  std::vector<fs::path> files;
  const auto list = [&](const fs::path& place) {
    std::error_code ignored;
    const std::set<fs::path> sorted(fs::directory_iterator(place, ignored),
                                    fs::directory_iterator{});
    files.insert(files.end(), sorted.begin(), sorted.end());
  };
  list(folder.root);
  for (const fs::path& file : folder.text) files.push_back(folder.root / file);
  const std::size_t own = files.size();
  list(folder.root / "..");
  list(folder.root / "../..");

  for (std::size_t i = 0; i < files.size(); ++i) {
    const fs::path& file = files[i];
    const bool yaml = (extension_of(file) == ".yaml" || extension_of(file) == ".yml") &&
                      (i < own || file.stem().string().starts_with("data"));
    if (is_hidden(file) || (!yaml && !lists_names(file))) continue;
    ClassNames names = within(
        file.string(), [&] { return yaml ? read_yaml_names(file) : read_listed_names(file); });
    if (!names.empty()) return names;
  }
  return {};
}

std::string name_of(double number, const ClassNames& names) {
  if (number < 0 || number > kMaxClassNumber || number != std::floor(number)) {
    throw Error("the class {} is not a whole number from 0 to {}", number, kMaxClassNumber);
  }
  if (names.empty()) return fmt::format("{}", number);
  const auto name = names.find(static_cast<int>(number));
  if (name == names.end()) {
    throw Error("the class {} is not among the {} named", number, names.size());
  }
  return name->second;
}

std::vector<double> read_numbers(const std::string& line) {
  std::vector<double> numbers;
  std::istringstream words(line);
  for (std::string word; words >> word;) {
    const std::optional<double> number = parse_number(word);
    if (!number) {
      throw Error(
          "\"{:.40}\" is not a number; numbers have a decimal point and spaces between them", word);
    }
    numbers.push_back(*number);
  }
  if (numbers.size() < 5) throw Error("has {} numbers, but a box needs 5", numbers.size());
  return numbers;
}

/// A class, then a box's centre and size or a polygon's points, then perhaps a score.
void read_line(const std::string& line, const ClassNames& names, LabelledImage& image,
               Labels& labels, Remarks& remarks) {
  const std::vector<double> numbers = read_numbers(line);
  Polygon points;
  for (std::size_t i = 1; i + 1 < numbers.size(); i += 2) {
    if (std::max(std::abs(numbers[i] - 0.5), std::abs(numbers[i + 1] - 0.5)) > 0.5 + kMaxOverhang) {
      throw Error("({}, {}) should be shares of the image from 0 to 1, not pixels", numbers[i],
                  numbers[i + 1]);
    }
    points.emplace_back(numbers[i] * image.size.width, numbers[i + 1] * image.size.height);
  }
  std::optional<Instance> instance =
      points.size() == 2
          ? boxed_instance(Box::between(points[0] - points[1] / 2, points[0] + points[1] / 2),
                           image.size, remarks)
          : outlined_instance({std::move(points)}, image.size, remarks);
  if (!instance) return;
  instance->class_index = labels.add_class(name_of(numbers.front(), names));
  if (numbers.size() % 2 == 0) instance->score = numbers.back();
  image.instances.push_back(std::move(*instance));
}

/// Data sets also hold lists of images, READMEs and licences as text files.
bool looks_like_labels(const std::vector<std::string>& lines) {
  const auto first = std::ranges::find_if_not(lines, &std::string::empty);
  return first != lines.end() && first->find(' ') != std::string::npos &&
         first->find_first_not_of("0123456789.eE-+ \t") == std::string::npos;
}

}  // namespace

void read_yolo(const FolderListing& folder, Labels& labels) {
  const ClassNames names = find_names(folder);
  for (const std::string& name : names | std::views::values) labels.add_class(name);
  const ImagesByStem images(folder.images);
  read_each(
      folder, folder.text, labels, [&](const fs::path& file, Labels& part, Remarks& /*remarks*/) {
        if (lists_names(file)) return;
        const std::vector<std::string> lines = lines_of(read_text(folder.root / file));
        const std::optional<std::string> name = images.find(file);
        if (!name && !looks_like_labels(lines)) return;
        if (!name) {
          throw Error("has no image of its name; say where the images are with --images DIR");
        }

        LabelledImage image{.name = *name};
        image.size = stated_or_actual_size(0, 0, part, image);
        for (std::size_t i = 0; i < lines.size(); ++i) {
          if (lines[i].empty() || lines[i].starts_with('#')) continue;
          Remarks::collect(
              part.findings,
              [&] { return fmt::format("{}: line {}", (folder.root / file).string(), i + 1); },
              [&](Remarks& remarks) { read_line(lines[i], names, image, part, remarks); });
        }
        part.images.push_back(std::move(image));
      });
  if (names.empty() && !labels.images.empty()) {
    labels.findings.push_back(
        {.message = folder.root.string() +
                    ": has no data.yaml or classes.txt, so its classes are named by number"});
  }
}

}  // namespace lyco
