#include "lyco/review/session.h"

#include <algorithm>
#include <numeric>

#include "lyco/core/error.h"
#include "lyco/core/random.h"
#include "lyco/detect/options.h"
#include "lyco/io/review_files.h"
#include "lyco/net/model_file.h"
#include "lyco/review/views.h"

namespace lyco::review {
namespace {

/// Holds the number of edits that the folder's files show.
constexpr const char* kSavedName = "review/.saved";
/// Two tabs that add one fruit get nearly the same box.
constexpr double kSameBoxIou = 0.9;

/// The lock makes a file, which has no place in a folder without results.
FolderLock lock_results(const fs::path& folder) { return FolderLock(Results(folder).folder); }

std::unique_ptr<RunFolder> open_run(const ReviewOptions& options) {
  Results results(options.folder);
  if (!options.images.empty()) results.picture_folders.push_back(options.images);
  return results.is_survey ? open_survey_folder(std::move(results))
                           : open_detect_folder(std::move(results));
}

/// The run's own, if it had a network.
std::string model_for(const ReviewOptions& options, const Results& results) {
  if (!options.model.empty()) return options.model;
  const Json& model = results.run.at("model");
  std::string name = model.is_null() ? kClassicalName : model.at("name").get<std::string>();
  if (name == kClassicalName) return DetectorOptions().model;
  if (bundled_models().contains(name)) return name;
  const fs::path path = results.located(name);
  if (!fs::exists(path))
    throw Error("{}: the run's model was not found; name it, or another, with --model", name);
  return path;
}

}  // namespace

Session::Session(const ReviewOptions& options)
    : lock_(lock_results(options.folder)),
      run_(open_run(options)),
      model_(model_for(options, results())),
      store_(results()),
      adder_(results(), store_, model_),
      log_(results()),
      teaching_(results(), model_),
      saver_([this] { save(); }) {
  const fs::path saved = results().folder / kSavedName;
  const bool is_current = fs::exists(saved) && read_file(saved) == std::to_string(log_.size());
  if (fs::exists(results().folder / kReviewName) && (!is_current || !options.images.empty()))
    saver_.wake();
}

void Session::save() {
  std::unique_lock lock(mutex_);
  const Corrections corrections = log_.corrections();
  const int edits = log_.size();
  lock.unlock();
  keep_originals(results());
  labels_.write(*run_, corrections, store_);
  run_->save(corrections, store_);
  write_file(results().folder / kSavedName, std::to_string(edits));
}

Json Session::edit(const Json& request) {
  if (request.at("action") == "add") return add(request);
  const std::scoped_lock lock(mutex_);
  const int number = log_.append(logged_form(request));
  saver_.wake();
  return {{"edit", number}};
}

/// Only what the action needs goes into the log, and a grade goes in by name.
Json Session::logged_form(const Json& request) const {
  const std::string action = request.at("action");
  if (action == "draw") throw Error("Only lyco draws at random.");
  Json edit{{"action", action}};
  for (const char* number : {"fruit", "into", "picture", "plot", "edit"}) {
    if (request.contains(number)) edit[number] = request[number].get<int>();
  }
  if (action == "check") edit["checked"] = request.at("checked").get<bool>();
  if (action == "check" && edit.contains("picture") &&
      !results().pictures[place_among(results().pictures, edit["picture"])].counted)
    throw Error("This picture failed in the run, so it has nothing to check.");
  // The model's fruit has a size and a place, which an added one lacks.
  if (action == "join" && log_.corrections().fruit(edit.at("into")).added)
    std::swap(edit["fruit"], edit["into"]);
  if (action == "regrade") {
    const Grade grade = grades_of(results()).at(request.at("grade").get<std::size_t>());
    const Fruit& fruit = log_.corrections().fruit(edit.at("fruit"));
    edit["class"] = results().classes[grade.class_index.value_or(fruit.class_index)].name;
    edit["ripe"] = grade.ripe;
  }
  return edit;
}

Json Session::add(const Json& request) {
  const int picture = place_among(results().pictures, request.at("picture"));
  if (!results().pictures[picture].counted)
    throw Error("This picture failed in the run, so no fruit can be added to it.");
  std::unique_lock lock(mutex_);
  const std::vector<Box> taken = taken_in(picture);
  lock.unlock();
  Json edit = adder_.edit_for(request, taken);
  const bool outlined = edit.contains("mask");
  if (results().is_survey) edit.erase("mask");
  const auto [x, y, width, height] = edit["box"].get<std::array<double, 4>>();
  const Box box{x, y, width, height};

  lock.lock();
  for (const Box& other : taken_in(picture)) {
    if (iou(box, other) > kSameBoxIou) throw Error("That fruit is counted already.");
  }
  edit["fruit"] = log_.free_id();
  const int number = log_.append(edit);
  saver_.wake();
  return {{"edit", number}, {"fruit", edit["fruit"]}, {"outlined", outlined}};
}

std::vector<Box> Session::taken_in(int picture) const {
  std::vector<Box> taken;
  for (const auto& [id, box] : log_.corrections().shown_in(picture)) {
    if (!log_.corrections().whole(id).removed) taken.push_back(Box::of(box));
  }
  return taken;
}

bool Session::can_be_checked(int unit) const {
  return results().units()[unit].counted && (results().is_survey || store_.find(unit));
}

std::optional<int> Session::draw() {
  // The order belongs to the run, so that nobody can draw again until the sample looks good.
  std::vector<int> order(results().units().size());
  std::iota(order.begin(), order.end(), 0);
  Random({std::stoull(results().identity.substr(0, 8), nullptr, 16)}).shuffle(order);

  const std::scoped_lock lock(mutex_);
  const std::set<int> drawn(log_.corrections().drawn().begin(), log_.corrections().drawn().end());
  for (const int unit : order) {
    const bool checked = log_.corrections().checked_units().contains(unit);
    if (drawn.contains(unit) ? checked : !can_be_checked(unit)) continue;
    if (!drawn.contains(unit)) {
      log_.append({{"action", "draw"}, {"unit", unit}});
      saver_.wake();
    }
    return unit;
  }
  return std::nullopt;
}

Json Session::state() const {
  std::unique_lock lock(mutex_);
  Json state = progress_view(log_.corrections());
  state["edits"] = log_.size();
  lock.unlock();
  state.update({{"saving", saver_.is_behind()},
                {"saveFailure", saver_.failure()},
                {"fewestToTeach", kFewestPicturesToTeach},
                {"teaching", teaching_.state()}});
  return state;
}

Json Session::picture(int picture) {
  place_among(results().pictures, picture);
  cv::Size size = results().sizes[picture];
  std::string problem;
  try {
    size = store_.read(picture).size();
  } catch (const Error& error) {
    problem = error.what();
  }
  const std::scoped_lock lock(mutex_);
  Json view = picture_view(*run_, log_.corrections(), picture);
  view.update({{"width", size.width}, {"height", size.height}, {"problem", problem}});
  return view;
}

Json Session::candidates(int picture) {
  std::vector<Box> known;
  std::unique_lock lock(mutex_);
  for (const auto& [id, box] :
       log_.corrections().shown_in(place_among(results().pictures, picture)))
    known.push_back(Box::of(box));
  lock.unlock();
  for (const cv::Rect& box : results().left_out[picture]) known.push_back(Box::of(box));
  Json outlines = Json::array();
  for (const Detection& one : adder_.candidates(picture, known))
    outlines.push_back(outline_of(one.mask));
  return outlines;
}

Json Session::plot(int plot, int first, int count) const {
  const std::scoped_lock lock(mutex_);
  return plot_view(log_.corrections(), place_among(results().plots, plot), first, count);
}

Json Session::fruit(int id) const {
  const std::scoped_lock lock(mutex_);
  return fruit_view(log_.corrections(), id);
}

void Session::teach(double minutes) {
  std::unique_lock lock(mutex_);
  if (std::ssize(log_.corrections().checked_pictures()) < kFewestPicturesToTeach)
    throw Error("Check at least {} pictures first.", kFewestPicturesToTeach);
  lock.unlock();
  flush();
  teaching_.teach(minutes);
}

}  // namespace lyco::review
