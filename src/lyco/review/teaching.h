#pragma once

#include <functional>
#include <mutex>
#include <thread>

#include "lyco/core/progress.h"
#include "lyco/review/results.h"

namespace lyco::review {

/// Half teach, and the others show what was gained.
inline constexpr int kFewestPicturesToTeach = 4;

/// Fine-tunes a model on a run's checked pictures, and repeats the run with it. Either goes on in
/// the background, one at a time. Any thread may call it.
class Teaching : private Progress {
 public:
  /// `results` must outlive this. `model` is as `--model` takes it.
  Teaching(const Results& results, std::string model);

  void teach(double minutes);
  /// With the latest model, into a folder of its own.
  void run_again();
  void stop();

  /// Of the latest model that was finished; these need not exist.
  fs::path model_folder() const;
  fs::path results_folder() const;

  /// For the page.
  Json state() const;

 private:
  void start(const char* task, std::function<void()> work);
  void train(const fs::path& out, double minutes);
  void repeat_run(const fs::path& model, const fs::path& out);
  fs::path numbered(const char* kind, int number) const;
  int models() const;

  void advance(double fraction, const std::string& status) override;

  const Results* results_;
  std::string model_;
  mutable std::mutex mutex_;
  std::string task_;  ///< Empty while nothing runs.
  double fraction_ = 0;
  std::string status_;
  std::string failure_;
  std::stop_token stop_;
  std::jthread thread_;
};

}  // namespace lyco::review
