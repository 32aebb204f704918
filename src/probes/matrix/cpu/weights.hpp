#pragma once

#include <span>

#include "probes/matrix/cpu/matrix.hpp"

// The inputs of `gemv`, and its reference. No weight or value is zero and no scale is one, so that
// dropping any of them shows. All are small enough for every order of summing to be exact.
namespace vkbench::cpu {

/// The most columns for which that holds.
inline constexpr std::size_t most_weight_columns = std::size_t{1} << 16;

void write_weights(const Matrix& weights, std::size_t row, std::uint64_t seed,
                   std::span<std::byte> bytes);

void write_vector(std::uint64_t seed, std::span<float> values);

/// One row of weights times `values`, of which there is one for each column.
float dot_of_row(Element element, std::span<const std::byte> row, std::span<const float> values);

}  // namespace vkbench::cpu
