#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "lyco/core/counted.h"
#include "lyco/io/json.h"
#include "lyco/review/stored_table.h"

namespace lyco::review {

/// The files as the run wrote them lie here, from the first edit on.
inline constexpr const char* kOriginalsName = "review/original";

/// A line of detections.csv or of fruit.csv, and what edits have made of it.
struct Fruit {
  int id = 0;  ///< From 1.
  int class_index = 0;
  std::optional<bool> ripe;
  bool is_fruit = true;  ///< Not with a class such as `flower`, which is in no count.
  double confidence = 1;
  std::optional<int> plot;
  std::vector<FruitView> views;  ///< The best first. A photo's fruit has one.

  bool added = false;
  bool removed = false;
  int into = 0;             ///< The fruit that it was joined to, as being the same.
  std::vector<int> joined;  ///< Those that were joined to it.
  std::string mask;         ///< Of an added one, run-length coded. Empty if it has only a box.
  std::optional<float> red_fraction;  ///< Of an added one.

  bool counts() const { return !removed && into == 0; }
};

struct Count {
  int all = 0;
  int ripe = 0;

  void add(const Fruit& fruit, int sign = 1) {
    all += fruit.counts() && fruit.is_fruit ? sign : 0;
    ripe += fruit.counts() && fruit.ripe == true ? sign : 0;
  }
};

/// A picture or a plot, with the model's fruit in it.
struct Group {
  std::string name;
  bool counted = true;     ///< Not for a failed picture, or a plot without a count.
  std::vector<int> fruit;  ///< Their ids. A plot has its most doubtful first.
  Count count;
  double doubt = 0;  ///< How many of them may be expected to be wrong.

  void add(const Fruit& one) {
    fruit.push_back(one.id);
    count.add(one);
    doubt += 1 - one.confidence;
  }
};

/// The output folder of `detect` or `survey`, as the model left it. It does not change once read.
struct Results {
  fs::path folder;
  Json run;              ///< run.json
  std::string identity;  ///< Tells this run from any other.
  bool is_survey = false;
  bool grades_by_class = false;  ///< Otherwise a fruit is ripe by its colour, whatever its class.
  std::vector<fs::path> picture_folders;  ///< Where the pictures' names may lead from.
  std::vector<FruitClass> classes;
  std::vector<int> kinds;  ///< See `kinds_of`.
  std::vector<Group> pictures;
  std::vector<cv::Size> sizes;  ///< Of each picture; empty where the files do not say.
  /// For each picture, what was found in it but not counted, such as fruit of the row behind.
  std::vector<std::vector<cv::Rect>> left_out;
  std::vector<Group> plots;
  std::vector<std::optional<int>> plot_pictures;  ///< For each plot, a picture that shows it.
  std::unordered_map<int, Fruit> fruit;
  int last_id = 0;

  /// Reads run.json. An Error says why the folder cannot be reviewed.
  explicit Results(const fs::path& out);

  /// What has a count, and is drawn at random: a survey's plots, or else the pictures.
  const std::vector<Group>& units() const { return is_survey ? plots : pictures; }
  std::optional<int> unit_of(const Fruit& one) const {
    return is_survey ? one.plot : one.views.front().frame;
  }

  /// The file of that name as the run wrote it.
  fs::path original(const fs::path& name) const;
  /// A path of run.json, which may lead from the folder that the run was started in.
  fs::path located(const fs::path& path) const;

  /// An unknown one is an Error.
  int class_named(std::string_view name) const;
  int picture_named(std::string_view name) const;

  // For the readers.
  void set_classes(const std::vector<std::string>& names);
  void read_pictures(const StoredTable& images);
  Fruit& add_fruit(int id, std::string_view class_name, std::optional<bool> ripe);

 private:
  std::unordered_map<std::string, int> picture_places_;
};

/// The columns x, y, width and height of a table.
class BoxColumns {
 public:
  explicit BoxColumns(const StoredTable& table)
      : x_(table.require("x")),
        y_(table.require("y")),
        width_(table.require("width")),
        height_(table.require("height")) {}

  cv::Rect operator()(const StoredTable::Line& line) const {
    return {line.integer(x_), line.integer(y_), line.integer(width_), line.integer(height_)};
  }

 private:
  StoredTable::Place x_, y_, width_, height_;
};

}  // namespace lyco::review
