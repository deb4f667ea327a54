#pragma once

#include <optional>
#include <vector>

#include "lyco/study/contender.h"
#include "lyco/study/depth_set.h"
#include "lyco/study/study.h"

namespace lyco {

/// A method for each contender, each followed by one with the depth filter if there is depth.
std::vector<Method> list_methods(const std::vector<Contender>& contenders, bool has_depth);

/// Scores and times the study's methods on every image. `example` is into the images.
void run_methods(const std::vector<Contender>& contenders, const Labels& truth,
                 const std::optional<DepthSet>& depth, std::size_t example, Study& study,
                 Progress& progress);

}  // namespace lyco
