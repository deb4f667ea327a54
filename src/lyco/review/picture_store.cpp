#include "lyco/review/picture_store.h"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "lyco/core/error.h"
#include "lyco/io/image/image_file.h"

namespace lyco::review {
namespace {

constexpr std::size_t kMostRecentBytes = std::size_t{300} << 20U;
/// The way to a frame may lead through this many others, and so many of the run's are kept.
constexpr int kFramesOnTheWay = 250;
constexpr int kMostKeptOnTheWay = 12;

}  // namespace

PictureSource source_named(const std::string& picture) {
  const std::size_t mark = picture.rfind('#');
  int frame = -1;
  if (mark == std::string::npos ||
      std::from_chars(&picture[mark + 1], std::to_address(picture.end()), frame).ptr !=
          std::to_address(picture.end()) ||
      frame < 0)
    return {picture};
  return {picture.substr(0, mark), frame};
}

PictureStore::PictureStore(const Results& results) : results_(&results) {
  for (const Group& picture : results.pictures) {
    if (picture.name.find('#') == std::string::npos) continue;
    const auto [file, frame] = source_named(picture.name);
    if (frame && picture.counted) reels_[file].listed.insert(*frame);
  }
}

std::optional<PictureSource> PictureStore::find(int picture) const {
  const auto [name, frame] = source_named(results_->pictures[picture].name);
  for (const fs::path& folder : results_->picture_folders) {
    std::error_code ignored;
    if (fs::is_regular_file(folder / name, ignored)) return PictureSource{folder / name, frame};
  }
  return std::nullopt;
}

cv::Mat PictureStore::read(int picture) {
  if (const std::optional<cv::Mat> known = recall(picture)) return *known;
  const std::optional<PictureSource> found = find(picture);
  if (!found) {
    throw Error("{}: was not found. If it has moved, start lyco review with --images FOLDER",
                results_->pictures[picture].name);
  }
  const PictureSource& source = *found;
  if (source.frame && !results_->pictures[picture].counted)
    throw Error("{}: failed in the run", results_->pictures[picture].name);
  const cv::Mat image = within(source.file.string(), [&] {
    if (!source.frame) return read_image(source.file);
    if (is_image_name(source.file))
      return read_page(source.file, pages_of(source.file).at(*source.frame));
    const std::scoped_lock lock(footage_mutex_);
    return read_frame(source.file, *source.frame,
                      reels_.at(source_named(results_->pictures[picture].name).file));
  });
  const cv::Size size = results_->sizes[picture];
  if (!size.empty() && size != image.size()) {
    throw Error("{}: is {}x{}, but was {}x{} in the run; put the same picture back",
                source.file.string(), image.cols, image.rows, size.width, size.height);
  }
  keep(picture, image);
  return image;
}

std::optional<cv::Mat> PictureStore::recall(int picture) {
  const std::scoped_lock lock(recent_mutex_);
  const auto found = std::ranges::find(recent_, picture, &std::pair<int, cv::Mat>::first);
  if (found == recent_.end()) return std::nullopt;
  recent_.splice(recent_.begin(), recent_, found);
  return found->second;
}

void PictureStore::keep(int picture, const cv::Mat& image) {
  const std::scoped_lock lock(recent_mutex_);
  recent_.remove_if([&](const auto& known) { return known.first == picture; });
  std::size_t bytes = image.total() * image.elemSize();
  recent_.remove_if([&](const auto& known) {
    bytes += known.second.total() * known.second.elemSize();
    return bytes > kMostRecentBytes;
  });
  recent_.emplace_front(picture, image);
}

void PictureStore::decode_to(const fs::path& file, int frame, Reel& reel) {
  if (open_reel_ != &reel || next_frame_ > frame) {
    footage_ = open_footage(file);
    next_frame_ = 0;
  }
  open_reel_ = nullptr;  // After an Error, nobody knows where the footage stands.
  const auto first = reel.listed.lower_bound(std::max(next_frame_, frame - kFramesOnTheWay));
  const std::vector<int> on_the_way(first, reel.listed.upper_bound(frame));
  const auto passed = std::max<std::ptrdiff_t>(std::ssize(on_the_way) - kMostKeptOnTheWay, 0);
  for (const int number : on_the_way | std::views::drop(passed)) {
    if (reel.spooled.contains(number)) continue;
    const std::optional<PendingFrame> pending =
        footage_->skip(number - std::exchange(next_frame_, number + 1));
    if (!pending) throw Error("ends before frame {}; put the same video back", frame);
    spool(pending->read().colour, number, reel);
  }
  open_reel_ = &reel;
}

cv::Mat PictureStore::read_frame(const fs::path& file, int frame, Reel& reel) {
  if (!reel.spooled.contains(frame)) decode_to(file, frame, reel);
  const auto [offset, length] = reel.spooled.at(frame);
  std::string bytes(length, '\0');
  if (std::fseek(spool_.get(), offset, SEEK_SET) != 0 ||
      std::fread(bytes.data(), 1, length, spool_.get()) != length)
    throw Error("its frames cannot be read back from the temporary folder");
  return decode_image(bytes);
}

void PictureStore::spool(const cv::Mat& image, int frame, Reel& reel) {
  const std::string bytes = encode_image(image, ".jpg");
  if (!spool_) spool_.reset(std::tmpfile());
  if (!spool_ || std::fseek(spool_.get(), 0, SEEK_END) != 0 ||
      std::fwrite(bytes.data(), 1, bytes.size(), spool_.get()) != bytes.size())
    throw Error("its frames do not fit into the temporary folder; free some space");
  reel.spooled[frame] = {std::ftell(spool_.get()) - std::ssize(bytes), bytes.size()};
}

}  // namespace lyco::review
