#include "lyco/engine/cores.h"

#include <omp.h>

#include <exception>
#include <vector>

namespace lyco {

void share_among(int cores, std::size_t count, const std::function<void(int, std::size_t)>& job) {
  // No exception may leave an OpenMP loop.
  std::vector<std::exception_ptr> failures(cores);
#pragma omp parallel for num_threads(cores) schedule(dynamic) if (cores > 1)
  for (std::size_t i = 0; i < count; ++i) {
    const int core = omp_get_thread_num();
    try {
      job(core, i);
    } catch (...) {
      failures[core] = std::current_exception();
    }
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace lyco
