#pragma once

#include <cstddef>
#include <functional>

namespace lyco {

/// Runs `job(core, i)` for each i below `count`, on up to `cores` of the threads that engines use.
/// Those are still awake after a graph, and would only be in the way of others.
void share_among(int cores, std::size_t count, const std::function<void(int, std::size_t)>& job);

}  // namespace lyco
