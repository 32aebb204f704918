#pragma once

#include <cstdint>
#include <span>

namespace vkbench::cpu {

/// The reference for the wrapping sum.
std::uint32_t sum_scalar(std::span<const std::uint32_t> values);

}  // namespace vkbench::cpu
