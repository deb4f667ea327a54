#include "lyco/train/train.h"

#include <algorithm>
#include <numeric>

#include "lyco/core/error.h"
#include "lyco/core/stopwatch.h"
#include "lyco/core/text.h"
#include "lyco/engine/precision.h"
#include "lyco/io/output_folder.h"
#include "lyco/net/model_file.h"
#include "lyco/train/checkpoint.h"
#include "lyco/train/device.h"
#include "lyco/train/history_json.h"
#include "lyco/train/learner.h"
#include "lyco/train/setup.h"
#include "lyco/train/training_page.h"
#include "lyco/train/validation.h"

namespace lyco {
namespace {

constexpr const char* kModelName = "model.safetensors";
constexpr const char* kCheckpointName = "checkpoint.safetensors";
constexpr double kCheckpointSeconds = 60;

bool fine_tunes(const TrainOptions& options, const Setup& setup) {
  return setup.start.fine_tuning && options.recipe != RecipeName::kFull;
}

/// The length of a run, in steps or else in time.
struct Budget {
  std::optional<int> steps;
  double seconds = 0;

  static Budget of(const TrainOptions& options, bool fine_tuning) {
    if (options.paper_recipe() && !options.minutes)
      return {options.iterations.value_or(kPaperIterations)};
    return {options.iterations,
            60 * options.minutes.value_or(fine_tuning ? kFineTuningMinutes : kFromScratchMinutes)};
  }
  double share_done(const History& history) const {
    if (steps == 0) return 1;
    return steps ? 1.0 * history.step / *steps : history.seconds / seconds;
  }
};

class TrainingRun {
 public:
  TrainingRun(const TrainOptions& options, const Setup& setup, Progress& progress)
      : setup_(&setup),
        progress_(&progress),
        checkpoint_(options.out / kCheckpointName),
        budget_(Budget::of(options, fine_tunes(options, setup))),
        data_(setup.train, setup.start.model, options.shares),
        learner_options_{.seed = options.seed,
                         .fine_tuning = fine_tunes(options, setup),
                         .paper = options.paper_recipe(),
                         .bf16 = options.device == Device::kCuda || has_native_bf16(),
                         .device = options.device,
                         .pace = options.pace,
                         .steps = budget_.steps},
        learner_(setup.start.model, data_, learner_options_) {}

  void resume(bool overwrite) {
    if (!fs::exists(checkpoint_)) return;
    try {
      Checkpoint saved = load_checkpoint(checkpoint_);
      if (saved.fingerprint != setup_->fingerprint) {
        throw Error(
            "{}: is an unfinished run with other labels, images or settings, or of another "
            "release; repeat its command, give it to --init with another --out, or add --overwrite",
            checkpoint_.string());
      }
      within(checkpoint_.string(), [&] { learner_.restore(saved.tensors); });
      history_ = std::move(saved.history);
      progress_->note(fmt::format("Resuming after step {}.", history_.step));
    } catch (const Error&) {
      if (!overwrite) throw;
    }
  }

  void announce() const {
    progress_->note(fmt::format("Training on {} from {}, in {}. Expected duration: {}.",
                                counted(data_.size(), "image"), setup_->start.origin,
                                learner_options_.bf16 ? "bf16" : "f32",
                                format_duration(seconds_left())));
  }

  void learn() {
    if (history_.step == 0 && setup_->start.fine_tuning && share_done() < 1) {
      record_validation(starts_from_finished_model() ? setup_->start.model : learner_.model());
    }
    own_proposals_ = finds_own_proposals();
    Stopwatch since_saved;
    double saving_seconds = 0;
    while (share_done() < 1) {
      const int tenth = cvFloor(10 * share_done());
      take_step();
      const bool new_tenth = cvFloor(10 * share_done()) > tenth && share_done() < 1;
      // Validation may take up to a tenth of the time, and checkpoints a fiftieth.
      if (new_tenth && setup_->val && since_validated_.seconds() > 10 * validation_seconds_) {
        record_validation(learner_.model());
      }
      if (since_saved.seconds() >
          std::max(50 * saving_seconds, new_tenth ? 0 : kCheckpointSeconds)) {
        const Stopwatch saving;
        save_checkpoint(checkpoint_, {setup_->fingerprint, history_, learner_.save()});
        saving_seconds = saving.seconds() > 1 ? saving.seconds() : 0;
        since_saved = {};
      }
    }
  }

  /// The model as its file will hold it, with the score cut that validation chose.
  Model finish() {
    Model model = decode_model(encode_model(learner_.model()));
    record_validation(model);
    if (!setup_->val) return model;
    const double chosen = history_.validations.back().figures.min_score;
    if (score_cut() == ScoreCut::kBestIfProven && chosen == model.min_score) {
      progress_->note(fmt::format(
          "The default --min-score stays at {:.2f}: there is no evidence for another in {}.",
          chosen, counted(setup_->val->images.size(), "validation image")));
    }
    model.min_score = chosen;
    return model;
  }

  /// The figures of the model that is fine-tuned, before the first step.
  std::optional<Metrics> figures_before() const {
    if (history_.step == 0 || history_.validations.empty()) return std::nullopt;
    const auto& [step, figures] = history_.validations.front();
    return step == 0 ? std::optional(figures) : std::nullopt;
  }

  bool validates_on_own_proposals() const { return own_proposals_; }
  const History& history() const { return history_; }
  std::size_t image_count() const { return data_.size(); }

 private:
  double share_done() const { return budget_.share_done(history_); }

  double seconds_left() const {
    if (!budget_.steps) return budget_.seconds - history_.seconds;
    const int steps_left = *budget_.steps - history_.step;
    if (steps_left == 0) return 0;
    if (history_.step > 0) return steps_left * history_.seconds / history_.step;
    // The first step is slow, as kernels are compiled; time the second of a learner of its own.
    Learner trial(setup_->start.model, data_, learner_options_);
    trial.step(1, 0);
    const Stopwatch one_step;
    trial.step(2, 0);
    return steps_left * one_step.seconds();
  }

  void take_step() {
    const Stopwatch watch;
    try {
      history_.add(learner_.step(history_.step + 1, share_done()));
    } catch (const Error& error) {
      throw Error("{}; {}", error.what(),
                  fs::exists(checkpoint_)
                      ? "the last good checkpoint is kept in " + checkpoint_.string()
                      : "check the labels and the starting model");
    }
    history_.seconds += watch.seconds();
    const LossValues& losses = history_.losses.back().mean;
    std::string status =
        fmt::format("step {}, {:.1f}/s, loss {:.3f}", history_.step,
                    history_.step / history_.seconds, std::reduce(losses.begin(), losses.end()));
    if (!history_.validations.empty()) {
      status += ", AP " + format_figure(history_.validations.back().figures.ap);
    }
    progress_->advance(std::min(share_done(), 1.0), status);
  }

  /// Weights without int8 ranges come from a checkpoint or another tool. They have no score cut,
  /// and have proposed nothing.
  bool starts_from_finished_model() const { return !setup_->start.model.ranges.empty(); }

  bool finds_own_proposals() const {
    return setup_->val && starts_from_finished_model() && !history_.validations.empty() &&
           history_.validations.front().step == 0 &&
           are_own_proposals(*setup_->val, setup_->start.model,
                             history_.validations.front().figures, learner_options_.device);
  }

  ScoreCut score_cut() const {
    // The paper's recipe tunes nothing on the validation images, which are its test set.
    if (learner_options_.paper) return ScoreCut::kTheModels;
    if (!learner_options_.fine_tuning || !starts_from_finished_model()) return ScoreCut::kBest;
    const bool before = history_.step == 0 && share_done() < 1;
    return before || own_proposals_ ? ScoreCut::kTheModels : ScoreCut::kBestIfProven;
  }

  void record_validation(const Model& model) {
    if (!setup_->val) return;
    const Stopwatch watch;
    history_.validations.push_back(
        {history_.step, validate(model, *setup_->val, score_cut(), learner_options_.device)});
    validation_seconds_ = watch.seconds();
    since_validated_ = {};
  }

  const Setup* setup_;
  Progress* progress_;
  fs::path checkpoint_;
  Budget budget_;
  Dataset data_;
  LearnerOptions learner_options_;
  Learner learner_;
  History history_;
  bool own_proposals_ = false;
  Stopwatch since_validated_;
  double validation_seconds_ = 3;
};

/// Fills in the figures, and returns what casts doubt on them. A start that was measured against
/// itself is taken out of `history`.
std::vector<std::string> judge(const TrainingRun& run, const Setup& setup, History& history,
                               TrainResult& result) {
  if (!setup.val) return {};
  result.after = history.validations.back().figures;
  if (run.validates_on_own_proposals()) {
    history.validations.erase(history.validations.begin());
    return {
        "the validation labels are the starting model's own proposals, uncorrected, so they cannot "
        "show how good a model is, and the default --min-score stays. Correct them: add the missed "
        "fruit and remove the false ones"};
  }
  result.before = run.figures_before();
  if (!result.before || !got_worse(*setup.val, *result.before, *result.after)) return {};
  return {"AP fell on the validation images; label more photos, or try a lower --pace"};
}

}  // namespace

TrainResult train(const TrainOptions& options, Progress& progress) {
  if (!options.overwrite && fs::exists(options.out / kModelName)) {
    throw Error("{}: already holds a trained model; choose another --out, or add --overwrite",
                options.out.string());
  }
  within("--device cuda", [&] { torch_device(options.device); });
  const Setup setup = set_up(options, progress);
  OutputFolder folder(options.out, "train", {kModelName, kReportName});
  TrainingRun run(options, setup, progress);
  run.resume(options.overwrite);
  run.announce();
  run.learn();
  const Model model = run.finish();
  std::optional<CountCheck> counts;
  if (setup.val) {
    counts = check_counts(setup.start.fine_tuning ? &setup.start.model : nullptr, model, *setup.val,
                          kDeviceNames.at(static_cast<std::size_t>(options.device)));
  }

  History history = run.history();
  TrainResult result{.model = options.out / kModelName,
                     .report = options.out / kReportName,
                     .counts = counts ? counts->summary() : ""};
  const std::vector<std::string> warnings = judge(run, setup, history, result);
  for (const std::string& warning : warnings) progress.warn(warning);
  write_file(folder.staged(kModelName), encode_model(model));
  write_file(folder.staged(kReportName),
             training_page(setup, history, counts, options.paper_recipe(), warnings));
  folder.publish({{"settings",
                   {{"architecture", model.architecture},
                    {"start", setup.start.origin},
                    {"recipe", kRecipeNames.at(static_cast<std::size_t>(options.recipe))},
                    {"pace", options.pace},
                    {"seed", options.seed},
                    {"size", model.size},
                    {"train", options.train},
                    {"shares", options.shares},
                    {"teacher", options.teacher},
                    {"device", kDeviceNames.at(static_cast<std::size_t>(options.device))},
                    {"val", options.val}}},
                  {"train_images", run.image_count()},
                  {"val_images", setup.val ? setup.val->images.size() : 0},
                  {"counts", counts ? counts->record() : Json()},
                  {"history", history}});
  fs::remove(options.out / kCheckpointName);
  return result;
}

}  // namespace lyco
