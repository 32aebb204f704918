#pragma once

#include <span>

#include "probes/matrix/cpu/matrix.hpp"

// The tuned CPU code of `gemm` and `gemv`.
namespace vkbench::cpu {

void gemm_vector(const Product& product, std::span<const std::byte> a, std::span<const std::byte> b,
                 std::span<std::byte> c, std::uint32_t threads);

void gemv_vector(const Matrix& matrix, std::span<const std::byte> weights, std::span<const float> x,
                 std::span<float> y, std::uint32_t threads);

}  // namespace vkbench::cpu
