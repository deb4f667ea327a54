#include "lyco/run/process_frames.h"

#include <tbb/parallel_pipeline.h>

#include <atomic>
#include <opencv2/core.hpp>

#include "lyco/core/error.h"
#include "lyco/core/stopwatch.h"
#include "lyco/core/text.h"
#include "lyco/core/threads.h"
#include "lyco/core/version.h"
#include "lyco/io/settings_json.h"
#include "lyco/run/journal.h"
#include "lyco/run/stored_frames.h"
#include "lyco/sources/frame_source.h"
#include "lyco/sources/keyframes.h"

namespace lyco {
namespace {

/// A frame's result on its way to the journal.
struct Entry {
  FrameResult result;
  std::uint64_t key = 0;  ///< 0 for a frame that failed, which the next run tries again.
  std::string bytes;
};

/// It changes whenever the file does.
std::string version_of(const std::string& path) {
  std::error_code missing;
  return fmt::format("{} {} {}", path, fs::file_size(path, missing),
                     fs::last_write_time(path, missing).time_since_epoch().count());
}

class FrameWorker {
 public:
  FrameWorker(const FrameJob& job, const OutputFolder& folder)
      : job_(&job),
        job_key_(Journal::key(
            to_text({kVersion, kShardVersion, job.task, record_of(job.analyzer->info())}))) {
    // A file of detections costs little to read again, and may have changed.
    if (job.shard || job.analyzer->info().runs_model())
      journal_.emplace(folder.path() / kJournalName);
  }

  /// On any core.
  Entry work_on(const PendingFrame& pending) {
    Entry entry{
        {pending.frame, "needs more memory than is free; shrink it, or use fewer --threads"}};
    try {
      entry = analyze_and_draw(pending);
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the entry says so.
    } catch (const cv::Exception& error) {
      if (error.code != cv::Error::StsNoMem) throw;
    }
    if (journal_) entry.bytes = encode_result(entry.result);
    return entry;
  }

  /// In order.
  void save(const Entry& entry) {
    if (journal_) journal_->append(entry.key, entry.bytes);
    if (job_->shard) checksum_ = Journal::key(entry.bytes, checksum_);
  }

  Json finish(const OutputFolder& folder, Progress& progress) {
    if (resumed_ > 0)
      progress.note(
          fmt::format("Resumed: an unfinished run had done {}.", counted(resumed_, "image")));
    Json record{{"timings", {{"images_resumed", resumed_.load()}}}};
    if (!job_->shard || !journal_) return record;
    journal_->copy_to(folder.staged(kShardName));
    record["shard"] = {{"version", kShardVersion},
                       {"number", job_->shard->number},
                       {"count", job_->shard->count},
                       {"checksum", checksum_}};
    return record;
  }

 private:
  Entry analyze_and_draw(const PendingFrame& pending) {
    std::optional<Pixels> pixels;
    const auto read_once = [&] { return pixels ? *pixels : pixels.emplace(pending.read()); };
    Entry entry{.key = journal_ ? key_of(pending.frame) : 0};
    if (const auto saved = job_->analyzer->info().runs_model() && journal_
                               ? journal_->find(entry.key)
                               : std::nullopt) {
      entry.result = decode_result(*saved);
      entry.result.frame = pending.frame;
      ++resumed_;
    } else {
      try {
        entry.result = job_->analyzer->analyze(pending.frame, read_once(), job_->task);
      } catch (const Error& error) {
        entry = {{pending.frame, error.what()}};
      }
    }
    if (job_->draw && !entry.result.failure) job_->draw(entry.result, read_once);
    return entry;
  }

  std::uint64_t key_of(const Frame& frame) const {
    const InputFile& file = (*job_->files)[frame.file];
    return Journal::key(
        fmt::format("{} {} {} {}", frame.name, version_of(file.path), version_of(file.depth.path),
                    to_text(settings_json(frame.camera))),
        job_key_);
  }

  const FrameJob* job_;
  std::uint64_t job_key_;
  std::optional<Journal> journal_;
  std::atomic<int> resumed_ = 0;
  std::uint64_t checksum_ = 0;
};

}  // namespace

Json process_frames(const FrameJob& job, const OutputFolder& folder, const Collect& collect,
                    Progress& progress) {
  const Stopwatch watch;
  FrameSource source(*job.files, job.shard.value_or(Shard()));
  KeyframeSource keyframes(source, job.task == Task::kSurvey);
  std::atomic<std::size_t> taken = 0;
  FrameWorker worker(job, folder);
  const auto feed = [&](tbb::flow_control& flow) {
    std::optional<PendingFrame> pending = keyframes.next();
    taken = keyframes.taken();
    if (!pending) flow.stop();
    return std::move(pending).value_or(PendingFrame());
  };
  const auto work = [&](const PendingFrame& pending) { return worker.work_on(pending); };
  const auto finish = [&](Entry entry) {
    worker.save(entry);
    warn_of_failure(entry.result, progress);
    const auto done = static_cast<double>(taken);
    const double count = std::max(static_cast<double>(source.expected()), done);
    progress.advance(done / count,
                     fmt::format("{} of {} images, {:.0f}/s", done, count, done / watch.seconds()));
    collect(std::move(entry.result));
  };
  using tbb::filter_mode;
  tbb::parallel_pipeline(std::size_t{4} * thread_limit(),
                         tbb::make_filter<void, PendingFrame>(filter_mode::serial_in_order, feed) &
                             tbb::make_filter<PendingFrame, Entry>(filter_mode::parallel, work) &
                             tbb::make_filter<Entry, void>(filter_mode::serial_in_order, finish));
  return worker.finish(folder, progress);
}

void warn_of_failure(const FrameResult& result, Progress& progress) {
  if (!result.failure) return;
  const Frame& frame = result.frame;
  progress.warn(fmt::format("{}{}: {}", frame.path,
                            frame.time_s ? fmt::format("#{}", frame.number.value_or(0)) : "",
                            *result.failure));
}

}  // namespace lyco
