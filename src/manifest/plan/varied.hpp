#pragma once

#include <cstdint>
#include <optional>

#include "shader/scalar.hpp"

namespace vkbench::manifest {

/// The values of `random = "varied"` for one type. A uniform range almost never gives zero, a small
/// value or an extreme, and those are where kernels go wrong.
class VariedValues {
 public:
  /// Reals are multiples of a half, up to `largest` in size, so that sums and products are exact.
  VariedValues(shader::Scalar type, std::optional<double> largest);

  /// A value's bits, from 64 random ones.
  std::uint64_t draw(std::uint64_t random) const;

 private:
  shader::Scalar type_;
  std::uint64_t most_steps_;  ///< Steps from zero to the greatest value
  bool is_signed_;
};

}  // namespace vkbench::manifest
