#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace vkbench::os {

/// Asks for huge pages, and gives `bytes` from its first page boundary on.
std::span<std::byte> prefer_huge_pages(std::span<std::byte> bytes);
/// Takes the page faults for `pages` now, in one call. Like the above, it is only a hint.
void populate(std::span<std::byte> pages);

/// Hands memory that the program has freed back to the system.
void release_free_memory();

/// The bytes that `ulimit -v` allows, if it is set.
std::optional<std::uint64_t> address_space_limit();

/// The size of the CPU's largest cache, or 0 if the system does not tell.
std::uint64_t last_level_cache_bytes();

}  // namespace vkbench::os
