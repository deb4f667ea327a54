#include "lyco/io/image/colour_table.h"

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <bit>
#include <map>
#include <mutex>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace lyco {
namespace {

constexpr std::size_t kTableBytes = sizeof(std::uint32_t) << 24U;

/// Zeros, of which only the pages that are touched take time and memory.
std::uint32_t* map_entries() {
  void* memory =
      mmap(nullptr, kTableBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return static_cast<std::uint32_t*>(memory);
}

}  // namespace

ColourTable::ColourTable(Convert convert)
    : convert_(std::move(convert)),
      entries_(map_entries(), [](void* entries) { munmap(entries, kTableBytes); }) {}

std::shared_ptr<const ColourTable> ColourTable::shared(const std::string& key,
                                                       const std::function<Convert()>& make) {
  constexpr std::size_t kMostKept = 4;
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const ColourTable>> kept;
  const std::scoped_lock lock(mutex);
  if (const auto found = kept.find(key); found != kept.end()) return found->second;
  if (kept.size() == kMostKept) kept.clear();
  Convert convert = make();
  return kept[key] = convert ? std::make_shared<ColourTable>(std::move(convert)) : nullptr;
}

void ColourTable::look_up(std::span<std::uint32_t> codes, uchar* pixels) const {
  std::uint32_t* entries = entries_.get();
  for (std::uint32_t& code : codes) {
    const std::uint32_t entry = std::atomic_ref(entries[code]).load(std::memory_order_relaxed);
    code = entry != 0 ? entry : work_out(code);
  }
  const auto count = static_cast<int>(codes.size());
  cv::Mat packed(1, count, CV_8UC3, pixels);
  cv::cvtColor(cv::Mat(1, count, CV_8UC4, codes.data()), packed, cv::COLOR_RGBA2RGB);
}

void ColourTable::apply(cv::Mat& image) const {
  std::vector<std::uint32_t> codes(image.cols);
  for (int y = 0; y < image.rows; ++y) {
    const uchar* pixel = image.ptr(y);
    for (std::uint32_t& code : codes) {
      code = pixel[0] * 65'536U + pixel[1] * 256U + pixel[2];
      pixel += 3;
    }
    look_up(codes, image.ptr(y));
  }
}

std::uint32_t ColourTable::work_out(std::uint32_t code) const {
  const cv::Vec3b colour = convert_(
      {static_cast<uchar>(code >> 16U), static_cast<uchar>(code >> 8U), static_cast<uchar>(code)});
  const auto entry =
      std::bit_cast<std::uint32_t>(std::array<uchar, 4>{colour[0], colour[1], colour[2], 1});
  std::atomic_ref(entries_.get()[code]).store(entry, std::memory_order_relaxed);
  return entry;
}

}  // namespace lyco
