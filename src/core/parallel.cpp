#include "core/parallel.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "core/host_limits.hpp"

namespace vkbench {

void for_each_chunk(std::uint64_t size,
                    const std::function<void(std::uint64_t start, std::uint64_t length)>& body,
                    std::uint64_t chunk) {
  constexpr std::uint64_t most_threads = 12;  // More would only wait for memory
  static const std::uint64_t cores = usable_cores();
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
  void* pages = bytes.data();
  std::size_t room = size;
  if (size >= 8 * MiB && std::align(sysconf(_SC_PAGESIZE), 1, pages, room) != nullptr) {
    // These are hints, so a failure costs only time.
    madvise(pages, room, MADV_HUGEPAGE);
    for_each_chunk(room, [pages](std::uint64_t start, std::uint64_t length) {
      madvise(static_cast<std::byte*>(pages) + start, length, MADV_POPULATE_WRITE);
    });
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace vkbench
