#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace vkbench::cpu {

/// How many of the `wanted` threads OpenMP will start. Its environment can set a limit.
std::uint32_t granted_threads(std::uint32_t wanted);

/// Cuts [0, count) into one range for each thread, and returns when `body`, which must not throw,
/// has done them all. With one thread it is a plain call.
void parallel_for(std::size_t count, std::uint32_t threads,
                  const std::function<void(std::size_t begin, std::size_t end)>& body);

/// One thread's range, which may be empty.
struct Share {
  std::uint32_t thread;
  std::size_t begin;
  std::size_t size;

  template <class T>
  std::span<T> of(std::span<T> whole) const {
    return whole.subspan(begin, size);
  }
};

/// A parallel_for for work in several steps: each call gives each thread the same share.
void for_each_share(std::size_t count, std::uint32_t threads,
                    const std::function<void(const Share&)>& body);

}  // namespace vkbench::cpu
