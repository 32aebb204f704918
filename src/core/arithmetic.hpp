#pragma once

#include <array>
#include <cstdint>

namespace vkbench {

/// The kinds of operation that `peak` measures, and that a kernel may count.
enum class Arithmetic : std::uint8_t { fp32, fp16, fp64, int32, int8_dot, fp16_matrix };

constexpr auto names_of(Arithmetic /*tag*/) {
  return std::array{"fp32", "fp16", "fp64", "int32", "int8-dot", "fp16-matrix"};
}

}  // namespace vkbench
