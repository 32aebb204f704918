#pragma once

#include <cstdint>
#include <span>

namespace vkbench::cpu {

/// The reference for the wrapping sum.
std::uint32_t sum_scalar(std::span<const std::uint32_t> values);

std::uint32_t sum_vector(std::span<const std::uint32_t> values, std::uint32_t threads);

}  // namespace vkbench::cpu
