#include "data/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "os/host_limits.hpp"
#include "os/memory.hpp"

namespace vkbench {

void for_each_chunk(std::uint64_t size,
                    const std::function<void(std::uint64_t start, std::uint64_t length)>& body,
                    std::uint64_t chunk) {
  constexpr std::uint64_t most_threads = 12;  // More would only wait for memory
  static const std::uint64_t cores = os::usable_cores();
  std::atomic<std::uint64_t> next = 0;
  const auto work = [&] {
    for (std::uint64_t start = 0; (start = next.fetch_add(chunk)) < size;)
      body(start, std::min(chunk, size - start));
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min({size / chunk, cores, most_threads}))
    helpers.push_back(std::async(work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

Bytes zeroed_bytes(std::uint64_t size) {
  Bytes bytes;
  bytes.reserve(size);
  if (size >= 8 * MiB) {
    const std::span<std::byte> pages = os::prefer_huge_pages({bytes.data(), size});
    for_each_chunk(pages.size(), [pages](std::uint64_t start, std::uint64_t length) {
      os::populate(pages.subspan(start, length));
    });
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace vkbench
