#include "lyco/train/winograd.h"

#include <ATen/Parallel.h>
#include <torch/csrc/autograd/custom_function.h>

#include <array>
#include <opencv2/core/types.hpp>
#include <span>

// A map is cut into tiles of 4x4 cells. Input and kernel are transformed to 6x6 points a tile, at
// each of which the convolution is one matrix product over the channels. The way back from points
// to cells is the adjoint of such a transform, and so the two are each other's gradients.

namespace lyco {
namespace {

constexpr int kTile = 4;
constexpr int kPoints = 6;
constexpr std::int64_t kAllPoints = std::int64_t{kPoints} * kPoints;
/// Channels go through a transform in blocks that stay in the processor's first cache.
constexpr int kBlock = 64;
constexpr int kMinChannels = 128;
constexpr int kMinTiles = 40;

template <std::size_t Rows, std::size_t Columns>
using Matrix = std::array<std::array<float, Columns>, Rows>;

/// Of a tile with its rim of one cell.
constexpr Matrix<kPoints, 6> kInput{{{4, 0, -5, 0, 1, 0},
                                     {0, -4, -4, 1, 1, 0},
                                     {0, 4, -4, -1, 1, 0},
                                     {0, -2, -1, 2, 1, 0},
                                     {0, 2, -1, -2, 1, 0},
                                     {0, 4, 0, -5, 0, 1}}};
constexpr Matrix<kPoints, kTile> kOutput{
    {{1, 0, 0, 0}, {1, 1, 1, 1}, {1, -1, 1, -1}, {1, 2, 4, 8}, {1, -2, 4, -8}, {0, 0, 0, 1}}};

at::Tensor kernel_transform() {
  const at::Tensor axis =
      at::tensor({6, 0, 0, -4, -4, -4, -4, 4, -4, 1, 2, 4, 1, -2, 4, 0, 0, 24}).view({kPoints, 3}) /
      24;
  return at::kron(axis, axis);
}

using Block = std::array<float, kBlock>;
template <std::size_t Rows, std::size_t Columns>
using Patch = std::array<std::array<Block, Columns>, Rows>;

/// The transpose of `L patch`, or with `Adjoint` that of `L' patch`. Twice gives `L patch L'`.
template <auto L, bool Adjoint, std::size_t Rows, std::size_t Columns>
auto half_transform(const Patch<Rows, Columns>& patch) {
  constexpr std::size_t kResults = Adjoint ? L[0].size() : L.size();
  Patch<Columns, kResults> result;
  for (std::size_t column = 0; column < Columns; ++column) {
    for (int c = 0; c < kBlock; ++c) {
#pragma GCC unroll 6
      for (std::size_t i = 0; i < kResults; ++i) {
        float sum = -0.0F;  // Adding to this costs nothing.
#pragma GCC unroll 6
        for (std::size_t row = 0; row < Rows; ++row) {
          const float factor = Adjoint ? L[row][i] : L[i][row];
          if (factor != 0) sum += factor * patch[row][column][c];
        }
        result[column][i][c] = sum;
      }
    }
  }
  return result;
}

/// A channels-last batch of maps, and its tiles' points as [point, tile, channel].
template <auto L>
class Tiling {
 public:
  Tiling(const at::Tensor& maps, const at::Tensor& points)
      : cells_(maps.data_ptr<float>()),
        points_(points.data_ptr<float>()),
        channels_(maps.size(1)),
        tile_count_(points.size(1)),
        size_(static_cast<int>(maps.size(3)), static_cast<int>(maps.size(2))),
        tiles_((size_ + cv::Size(kTile - 1, kTile - 1)) / kTile) {}

  void gather() const { for_each_row(0, 1, &Tiling::gather_tile); }
  /// Adds to the cells. The rims of neighbouring rows of tiles overlap, so they take turns.
  void scatter() const {
    for (const int turn : {0, 1}) for_each_row(turn, 2, &Tiling::scatter_tile);
  }

 private:
  static constexpr int kSide = L[0].size();

  void for_each_row(int first, int step, void (Tiling::*visit)(std::int64_t, int) const) const {
    const std::int64_t rows = tile_count_ / tiles_.width;
    at::parallel_for(0, (rows - first + step - 1) / step, 1,
                     [&](std::int64_t begin, std::int64_t end) {
                       for (std::int64_t i = begin; i < end; ++i) {
                         for (int column = 0; column < tiles_.width; ++column) {
                           for (int c = 0; c < channels_; c += kBlock)
                             (this->*visit)((first + i * step) * tiles_.width + column, c);
                         }
                       }
                     });
  }

  /// Null beyond the map's edge.
  float* cell(std::int64_t tile, int row, int column, int channel) const {
    constexpr int kRim = (kSide - kTile) / 2;
    const auto [image, index] = std::div(static_cast<int>(tile), tiles_.area());
    const cv::Point place = kTile * cv::Point(index % tiles_.width, index / tiles_.width) +
                            cv::Point(column - kRim, row - kRim);
    if (!cv::Rect({}, size_).contains(place)) return nullptr;
    return cells_ + ((image * size_.height + place.y) * size_.width + place.x) * channels_ +
           channel;
  }
  float* point(std::int64_t tile, int row, int column, int channel) const {
    return points_ + ((row * kPoints + column) * tile_count_ + tile) * channels_ + channel;
  }

  void gather_tile(std::int64_t tile, int channel) const {
    Patch<kSide, kSide> cells;
    for (int i = 0; i < kSide * kSide; ++i) {
      const float* source = cell(tile, i / kSide, i % kSide, channel);
      Block& block = cells[i / kSide][i % kSide];
      block.fill(0);
      if (source != nullptr) std::copy_n(source, kBlock, block.begin());
    }
    const auto points = half_transform<L, false>(half_transform<L, false>(cells));
    for (int i = 0; i < kAllPoints; ++i)
      std::ranges::copy(points[i / kPoints][i % kPoints],
                        point(tile, i / kPoints, i % kPoints, channel));
  }

  void scatter_tile(std::int64_t tile, int channel) const {
    Patch<kPoints, kPoints> points;
    for (int i = 0; i < kAllPoints; ++i)
      std::copy_n(point(tile, i / kPoints, i % kPoints, channel), kBlock,
                  points[i / kPoints][i % kPoints].begin());
    const auto cells = half_transform<L, true>(half_transform<L, true>(points));
    for (int i = 0; i < kSide * kSide; ++i) {
      float* sum = cell(tile, i / kSide, i % kSide, channel);
      const Block& block = cells[i / kSide][i % kSide];
      if (sum != nullptr) std::ranges::transform(block, std::span(sum, kBlock), sum, std::plus());
    }
  }

  float* cells_;
  float* points_;
  std::int64_t channels_;
  std::int64_t tile_count_;
  cv::Size size_;
  cv::Size tiles_;
};

std::int64_t tile_count(at::IntArrayRef shape) {
  return shape[0] * ((shape[2] + kTile - 1) / kTile) * ((shape[3] + kTile - 1) / kTile);
}

template <auto L>
at::Tensor to_points(const at::Tensor& maps) {
  const at::Tensor cells = maps.contiguous(at::MemoryFormat::ChannelsLast);
  at::Tensor points = at::empty({kAllPoints, tile_count(maps.sizes()), maps.size(1)});
  Tiling<L>(cells, points).gather();
  return points;
}

template <auto L>
at::Tensor to_maps(const at::Tensor& points, at::IntArrayRef like) {
  at::Tensor maps = at::empty({like[0], points.size(2), like[2], like[3]}, points.options(),
                              at::MemoryFormat::ChannelsLast)
                        .zero_();
  const at::Tensor plain = points.contiguous();
  Tiling<L>(maps, plain).scatter();
  return maps;
}

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// `kernel` is given at the points, as [point, out, in].
struct Convolution : torch::autograd::Function<Convolution> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& input,
                            const at::Tensor& kernel) {
    const at::Tensor points = to_points<kInput>(input);
    context->save_for_backward({points, kernel});
    return to_maps<kOutput>(points.bmm(kernel.mT()), input.sizes());
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor gradient = to_points<kOutput>(gradients[0]);
    return {to_maps<kInput>(gradient.bmm(saved[1]), gradients[0].sizes()),
            gradient.mT().bmm(saved[0])};
  }
};

}  // namespace

bool suits_winograd(const at::Tensor& input, const at::Tensor& kernel) {
  const auto wide = [](std::int64_t channels) {
    return channels >= kMinChannels && channels % kBlock == 0;
  };
  return input.is_cpu() && input.scalar_type() == at::kFloat && kernel.size(2) == 3 &&
         kernel.size(1) == input.size(1) && wide(kernel.size(0)) && wide(kernel.size(1)) &&
         tile_count(input.sizes()) >= kMinTiles;
}

at::Tensor winograd_convolve(const at::Tensor& input, const at::Tensor& kernel) {
  const at::Tensor taps = kernel.permute({2, 3, 0, 1}).reshape({9, -1});
  return Convolution::apply(
      input, kernel_transform().mm(taps).view({kAllPoints, kernel.size(0), kernel.size(1)}));
}

}  // namespace lyco
