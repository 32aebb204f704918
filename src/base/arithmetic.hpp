#pragma once

#include <array>
#include <cstdint>

namespace vkbench {

/// The kinds of operation that `peak` measures, and that a kernel may count.
enum class Arithmetic : std::uint8_t {
  fp32,
  fp16,
  fp64,
  int32,
  int16,
  int64,
  int8_dot,
  fp16_matrix,
  bf16_matrix,
  int8_matrix,
  atomic_global_spread,
  atomic_global_contended,
  atomic_shared_spread,
  atomic_shared_contended,
};

constexpr auto names_of(Arithmetic /*tag*/) {
  return std::array{"fp32",
                    "fp16",
                    "fp64",
                    "int32",
                    "int16",
                    "int64",
                    "int8-dot",
                    "fp16-matrix",
                    "bf16-matrix",
                    "int8-matrix",
                    "atomic-global-spread",
                    "atomic-global-contended",
                    "atomic-shared-spread",
                    "atomic-shared-contended"};
}

}  // namespace vkbench
