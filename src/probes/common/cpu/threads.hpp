#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace vkbench::cpu {

/// One for each core that this process may run on.
std::uint32_t default_threads();

/// How many of `wanted` OpenMP will start, since its environment variables can set a limit.
std::uint32_t granted_threads(std::uint32_t wanted);

/// Cuts [0, count) into one range for each thread, and returns when `body`, which must not throw,
/// has done them all. With one thread it is a plain call.
void parallel_for(std::size_t count, std::uint32_t threads,
                  const std::function<void(std::size_t begin, std::size_t end)>& body);

}  // namespace vkbench::cpu
