#include "lyco/detect/frame_queue.h"

#include "lyco/core/error.h"
#include "lyco/formats/image.h"

namespace lyco {
namespace {

constexpr std::size_t kSampleSize = 12;

std::size_t expected_frames(const FrameFile& file) {
  try {
    return is_footage_name(file.input.path) ? open_footage(file.input.path)->expected_frames() : 1;
  } catch (const Error&) {
    return 1;  // It fails again in its turn, by name.
  }
}

Pixels read_pixels(const FrameFile& file) {
  Pixels pixels{read_image(file.input.path)};
  if (!file.depth.failure.empty()) throw Error("{}", file.depth.failure);
  if (!file.depth.path.empty())
    pixels.depth = read_aligned_depth(file.depth.path, pixels.colour.size());
  return pixels;
}

}  // namespace

FrameQueue::FrameQueue(const std::vector<FrameFile>& files, Shard shard) : files_(files) {
  for (const FrameFile& file : files) starts_.push_back(starts_.back() + expected_frames(file));
  const auto end_of = [&](int number) -> std::size_t {
    return std::ranges::lower_bound(starts_, starts_.back() * number / shard.count) -
           starts_.begin();
  };
  file_ = end_of(shard.number - 1);
  end_ = end_of(shard.number);
  expected_ = starts_[end_] - starts_[file_];
}

std::optional<PendingFrame> FrameQueue::next() {
  std::optional<PendingFrame> frame;
  while (!frame && file_ < end_) {
    const FrameFile& file = files_[file_];
    if (is_footage_name(file.input.path)) {
      frame = next_of_footage();
    } else {
      frame = {start_result(), [&file] { return read_pixels(file); }};
    }
    if (!footage_) ++file_;
  }
  return frame;
}

std::optional<PendingFrame> FrameQueue::next_of_footage() {
  PendingFrame frame{start_result()};
  FrameResult& result = frame.result;
  try {
    if (!footage_) {
      footage_ = open_footage(result.input.path);
      shots_ = 0;
    }
    result.input.name += fmt::format("#{}", shots_++);
    if (const std::optional<Shot> shot = footage_->next()) {
      result.time_s = shot->time_s;
      if (const std::optional<Camera> recorded = footage_->camera()) {
        if (result.camera.name.empty()) result.camera.name = recorded->name;
        if (recorded->intrinsics) result.camera.intrinsics = recorded->intrinsics;
        result.camera.size = recorded->size;
        result.camera.depth_unit_mm = recorded->depth_unit_mm;
      }
      // The footage has to outlive its shots.
      frame.develop = [footage = footage_, develop = shot->develop] { return develop(); };
      return frame;
    }
  } catch (const Error& error) {
    result.failure = error.what();
  }
  footage_.reset();
  return result.failure ? std::optional(std::move(frame)) : std::nullopt;
}

FrameResult FrameQueue::start_result() const {
  const FrameFile& file = files_[file_];
  const std::size_t index = starts_[file_] + (footage_ ? shots_ : 0);
  return {
      .file = file_,
      .sampled = index < starts_[file_ + 1] && index * kSampleSize % starts_.back() < kSampleSize,
      .input = file.input,
      .camera = file.camera != nullptr ? *file.camera : Camera()};
}

}  // namespace lyco
