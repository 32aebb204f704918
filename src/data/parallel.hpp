#pragma once

#include <cstdint>
#include <functional>

#include "vkbench/data.hpp"
#include "vkbench/units.hpp"

namespace vkbench {

/// Calls `body` for each `chunk` of [0, size), on several threads if there are many, and in no
/// fixed order. It is for preparing and checking data: no thread lives on into a timed span.
void for_each_chunk(std::uint64_t size,
                    const std::function<void(std::uint64_t start, std::uint64_t length)>& body,
                    std::uint64_t chunk = 4 * MiB);

/// A faster Bytes(size), which for a gigabyte spends most of a second on page faults, one by one.
Bytes zeroed_bytes(std::uint64_t size);

}  // namespace vkbench
