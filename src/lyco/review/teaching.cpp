#include "lyco/review/teaching.h"

#include <csignal>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/core/threads.h"
#include "lyco/detect/options.h"
#include "lyco/io/output_folder.h"
#include "lyco/io/review_files.h"
#include "lyco/io/settings_json.h"
#include "lyco/net/model_file.h"
#include "lyco/pipeline/options.h"
#include "lyco/review/child_process.h"
#include "lyco/run/detect.h"
#include "lyco/run/survey.h"

namespace lyco::review {
namespace {

/// One part of the run.json in `folder`; null if it has none.
Json recorded(const fs::path& folder, const char* part) {
  if (!fs::exists(folder / kRunName)) return nullptr;
  return Json::parse(read_file(folder / kRunName)).value(part, Json());
}

/// The run's settings, with paths that hold from here.
Json located_settings(const Results& results) {
  Json settings = results.run.at("settings");
  for (const char* name : {"depth", "rig", "plots", "positions"}) {
    Json& path = settings[name];
    if (path.is_object()) path = Json(path.at("file"));
    if (!path.is_null()) path = results.located(path.get<std::string>());
  }
  return settings;
}

}  // namespace

Teaching::Teaching(const Results& results, std::string model)
    : results_(&results), model_(std::move(model)) {}

fs::path Teaching::numbered(const char* kind, int number) const {
  return results_->folder / kTaughtName / fmt::format("{}-{}", kind, number);
}

int Teaching::models() const {
  int count = 0;
  while (fs::exists(numbered("model", count + 1) / kRunName)) ++count;
  return count;
}

fs::path Teaching::model_folder() const { return numbered("model", models()); }
fs::path Teaching::results_folder() const { return numbered("results", models()); }

void Teaching::teach(double minutes) {
  start("teach", [this, minutes] { train(numbered("model", models() + 1), minutes); });
}

void Teaching::run_again() {
  if (models() == 0) throw Error("Teach a model first.");
  start("run", [this] { repeat_run(model_folder() / "model.safetensors", results_folder()); });
}

void Teaching::stop() {
  const std::scoped_lock lock(mutex_);
  thread_.request_stop();
}

void Teaching::start(const char* task, std::function<void()> work) {
  const std::scoped_lock lock(mutex_);
  if (!task_.empty()) throw Error("lyco is still busy; wait for it, or stop it.");
  task_ = task;
  fraction_ = 0;
  status_ = "Starting";
  failure_.clear();
  thread_ = std::jthread([this, work = std::move(work)](const std::stop_token& stop) {
    stop_ = stop;
    std::string failure;
    try {
      work();
    } catch (const std::exception& error) {
      if (!stop.stop_requested()) failure = error.what();
    }
    const std::scoped_lock finishing(mutex_);
    failure_ = failure;
    task_.clear();
  });
}

void Teaching::advance(double fraction, const std::string& status) {
  if (stop_.stop_requested()) throw Error("stopped");
  const std::scoped_lock lock(mutex_);
  fraction_ = fraction;
  status_ = status;
}

void Teaching::train(const fs::path& out, double minutes) {
  ChildLyco child({"train", "--train", fs::absolute(results_->folder), "--init", model_, "--out",
                   fs::absolute(out), "--minutes", fmt::to_string(minutes), "--threads",
                   fmt::to_string(thread_limit()), "--overwrite"});
  std::string last;
  {
    const std::stop_callback end_it(stop_, [&] { child.signal(SIGTERM); });
    while (const std::optional<std::string> line = child.next_line()) {
      last = *line;
      // Off a terminal, its progress reads " 42% step 96, ..., 1 min 40 s left".
      if (const auto percent = parse_number(trim(last.substr(0, last.find('%')))))
        advance(*percent / 100, std::string(trim(last.substr(last.rfind(',') + 1))));
    }
  }
  if (child.wait() != 0) throw Error("Training failed. {}", last);
}

void Teaching::repeat_run(const fs::path& model, const fs::path& out) {
  const Json settings = located_settings(*results_);
  auto detector = settings_from<DetectorOptions>(settings);
  detector.model = model;
  detector.detections.clear();
  detector.min_score.reset();
  // run.json gives the model's own size too, but naming one turns the closer looks off.
  if (detector.size == load_model(model).model.size) detector.size.reset();
  std::vector<fs::path> inputs;
  for (const fs::path input : results_->run.at("inputs"))
    inputs.push_back(results_->located(input));
  if (results_->is_survey) {
    survey(inputs.at(0), out, settings_from<SurveyOptions>(settings), detector, *this);
  } else {
    detect(inputs, out, settings_from<DetectOptions>(settings), detector, *this);
  }
}

Json Teaching::state() const {
  const std::scoped_lock lock(mutex_);
  Json state{{"task", task_}, {"fraction", fraction_}, {"status", status_}, {"failure", failure_}};
  if (!task_.empty() || models() == 0) return state;
  state["model"] = {{"folder", model_folder()}, {"counts", recorded(model_folder(), "counts")}};
  if (const Json totals = recorded(results_folder(), "totals"); !totals.is_null()) {
    state["again"] = {{"folder", results_folder()},
                      {"count", totals.at(results_->is_survey ? "fruit" : "sightings")}};
  }
  return state;
}

}  // namespace lyco::review
