#include "probes/common/cpu/threads.hpp"

#include <sched.h>

#include <algorithm>

namespace vkbench::cpu {

std::uint32_t default_threads() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  return std::max(CPU_COUNT(&allowed), 1);
}

void parallel_for(std::size_t count, std::uint32_t threads,
                  const std::function<void(std::size_t begin, std::size_t end)>& body) {
  const std::size_t parts = std::min<std::size_t>(count, threads);
  if (parts <= 1) return body(0, count);
#pragma omp parallel for num_threads(parts) schedule(static)
  for (std::size_t part = 0; part < parts; ++part)
    body(count * part / parts, count * (part + 1) / parts);
}

}  // namespace vkbench::cpu
