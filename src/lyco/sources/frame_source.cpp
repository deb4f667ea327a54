#include "lyco/sources/frame_source.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/io/image/image_file.h"

namespace lyco {
namespace {

constexpr std::size_t kSampleSize = 12;

std::size_t expected_frames(const InputFile& file) {
  try {
    return is_footage_name(file.path) ? open_footage(file.path)->expected_frames() : 1;
  } catch (const Error&) {
    return 1;  // It fails again in its turn, by name.
  }
}

Pixels read_pixels(const InputFile& file) {
  if (!file.failure.empty()) throw Error("{}", file.failure);
  Pixels pixels{file.page ? read_page(file.path, *file.page) : read_image(file.path)};
  if (!file.depth.failure.empty()) throw Error("{}", file.depth.failure);
  if (!file.depth.path.empty())
    pixels.depth = read_aligned_depth(file.depth.path, pixels.colour.size());
  return pixels;
}

/// What a recording knows of its camera comes before what the rig says.
void take_on(const Camera& recorded, Camera& camera) {
  if (image_size_of(recorded).empty()) return;
  if (camera.name.empty()) camera.name = recorded.name;
  if (const auto lens = lens_of(recorded)) set_lens(camera, *lens);
  camera.width = recorded.width;
  camera.height = recorded.height;
  camera.depth_unit_mm = recorded.depth_unit_mm;
}

}  // namespace

FrameSource::FrameSource(const std::vector<InputFile>& files, Shard shard) : files_(&files) {
  for (const InputFile& file : files) starts_.push_back(starts_.back() + expected_frames(file));
  const auto end_of = [&](int number) -> std::size_t {
    return std::ranges::lower_bound(starts_, starts_.back() * number / shard.count) -
           starts_.begin();
  };
  file_ = end_of(shard.number - 1);
  end_ = end_of(shard.number);
  expected_ = starts_[end_] - starts_[file_];
}

std::optional<PendingFrame> FrameSource::next() {
  std::optional<PendingFrame> pending;
  while (!pending && file_ < end_) {
    const InputFile& file = (*files_)[file_];
    if (footage_ || is_footage_name(file.path)) {
      pending = next_of_footage();
    } else {
      pending = {describe_next(), [&file] { return read_pixels(file); }};
      pending->frame.time = photo_time(file.path);
    }
    if (footage_) continue;
    ++file_;
    taken_ = 0;
  }
  return pending;
}

std::optional<PendingFrame> FrameSource::next_of_footage() {
  Frame frame = describe_next();
  try {
    if (!footage_) footage_ = open_footage(frame.path);
    frame.number = taken_++;
    frame.name += fmt::format("#{}", *frame.number);
    if (const std::optional<PendingFrame> taken = footage_->next()) {
      frame.time_s = taken->frame.time_s;
      frame.time = taken->frame.time;
      take_on(taken->frame.camera, frame.camera);
      // The footage has to outlive its frames.
      return PendingFrame{frame, [footage = footage_, read = taken->read] { return read(); },
                          taken->read_grey};
    }
    footage_.reset();
    return std::nullopt;
  } catch (const Error& error) {
    footage_.reset();
    return PendingFrame{frame, [error]() -> Pixels { throw error; }};
  }
}

Frame FrameSource::describe_next() const {
  const InputFile& file = (*files_)[file_];
  const std::size_t index = starts_[file_] + taken_;
  return {
      .name = file.name,
      .path = file.path,
      .file = file_,
      .sampled = index < starts_[file_ + 1] && index * kSampleSize % starts_.back() < kSampleSize,
      .camera = file.camera != nullptr ? *file.camera : Camera()};
}

}  // namespace lyco
