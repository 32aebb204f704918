#include "probes/common/cpu/threads.hpp"

#include <omp.h>

#include <algorithm>

namespace vkbench::cpu {

std::uint32_t granted_threads(std::uint32_t wanted) {
  if (omp_get_max_active_levels() == 0) return 1;
  return std::min(wanted, static_cast<std::uint32_t>(omp_get_thread_limit()));
}

void parallel_for(std::size_t count, std::uint32_t threads,
                  const std::function<void(std::size_t begin, std::size_t end)>& body) {
  const std::size_t parts = std::min<std::size_t>(count, threads);
  if (parts <= 1) return body(0, count);
  omp_set_dynamic(0);  // Or it may start fewer threads than the row says
#pragma omp parallel for num_threads(parts) schedule(static)
  for (std::size_t part = 0; part < parts; ++part)
    body(count * part / parts, count * (part + 1) / parts);
}

void for_each_share(std::size_t count, std::uint32_t threads,
                    const std::function<void(const Share&)>& body) {
  parallel_for(threads, threads, [&](std::size_t thread, std::size_t next) {
    const std::size_t begin = count * thread / threads;
    body({static_cast<std::uint32_t>(thread), begin, count * next / threads - begin});
  });
}

}  // namespace vkbench::cpu
