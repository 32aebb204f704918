#pragma once

#include <cstdint>
#include <span>

namespace vkbench::cpu {

/// The reference: each of `sums` is the wrapping sum of the values up to and including its own.
void scan_scalar(std::span<const std::uint32_t> values, std::span<std::uint32_t> sums);

void scan_vector(std::span<const std::uint32_t> values, std::span<std::uint32_t> sums,
                 std::uint32_t threads);

}  // namespace vkbench::cpu
