#include "os/memory.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

namespace vkbench::os {

std::span<std::byte> prefer_huge_pages(std::span<std::byte> bytes) {
  void* pages = bytes.data();
  std::size_t room = bytes.size();
  if (std::align(sysconf(_SC_PAGESIZE), 1, pages, room) == nullptr) return {};
  madvise(pages, room, MADV_HUGEPAGE);
  return bytes.last(room);
}

void populate(std::span<std::byte> pages) {
  madvise(pages.data(), pages.size(), MADV_POPULATE_WRITE);
}

void release_free_memory() { malloc_trim(0); }

std::optional<std::uint64_t> address_space_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return limit.rlim_cur;
}

std::uint64_t last_level_cache_bytes() { return std::max(0L, sysconf(_SC_LEVEL3_CACHE_SIZE)); }

}  // namespace vkbench::os
