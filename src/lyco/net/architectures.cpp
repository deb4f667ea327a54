#include "lyco/net/architectures.h"

#include <algorithm>
#include <array>

#include "lyco/core/error.h"
#include "lyco/net/dense/network.h"
#include "lyco/net/maskrcnn/network.h"

namespace lyco {
namespace {

template <std::size_t kIndex>
Model make_on_resnet(const std::vector<FruitClass>& classes, std::uint64_t seed) {
  return make_mask_rcnn(kResNets[kIndex], classes, seed);
}

constexpr auto kArchitectures = std::to_array<Architecture>({
    {kFast, Head::kDense, make_fast_model, 0, "", 0},
    {kAccurate, Head::kDense, make_accurate_model, 3, "timm/resnet18.a1_in1k", 0},
    {kResNets[0].architecture, Head::kRegions, make_on_resnet<0>, 4, "timm/resnet50.tv_in1k",
     0.0025},
    {kResNets[1].architecture, Head::kRegions, make_on_resnet<1>, 4, "timm/resnet101.tv_in1k",
     0.001},
    {kResNets[2].architecture, Head::kRegions, make_on_resnet<2>, 4,
     "timm/resnext101_64x4d.tv_in1k", 0.01},
});

}  // namespace

std::span<const Architecture> architectures() { return kArchitectures; }

const Architecture& architecture_named(std::string_view name) {
  const auto* const found = std::ranges::find(kArchitectures, name, &Architecture::name);
  if (found == kArchitectures.end()) throw Error("has the unknown architecture \"{}\"", name);
  return *found;
}

}  // namespace lyco
