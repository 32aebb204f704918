#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "vkbench/units.hpp"

namespace vkbench::cpu {

/// How a matrix stores its numbers. The last two are ggml's blocks of an fp16 scale and 32 weights.
enum class Element : std::uint8_t { fp32, fp16, bf16, int8, q8_0, q4_0 };

constexpr auto names_of(Element /*tag*/) {
  return std::array{"fp32", "fp16", "bf16", "int8", "q8_0", "q4_0"};
}

inline constexpr std::size_t block_weights = 32;
inline constexpr std::size_t scale_bytes = 2;

constexpr bool is_quantised(Element element) { return element >= Element::q8_0; }

/// The bytes that hold `count` numbers.
constexpr std::size_t bytes_of(Element element, std::size_t count) {
  constexpr std::array<std::size_t, 6> in_a_block{128, 64, 64, 32, 34, 18};
  return count * in_a_block.at(static_cast<std::size_t>(element)) / block_weights;
}

/// A matrix stored by rows. Each row is padded with zeros to a multiple of 16 bytes.
struct Matrix {
  Element element;
  std::size_t rows;
  std::size_t columns;

  std::size_t pitch() const { return round_up(bytes_of(element, columns), 16); }
  std::size_t bytes() const { return rows * pitch(); }
  std::size_t unpadded_bytes() const { return rows * bytes_of(element, columns); }
};

/// C = A times B transposed. C has no padding, and holds int32 for int8 and fp32 for the others.
struct Product {
  Element element;
  std::size_t m;
  std::size_t n;
  std::size_t k;

  Matrix a() const { return {element, m, k}; }
  Matrix b() const { return {element, n, k}; }
  std::size_t c_pitch() const { return n * sizeof(float); }
  std::uint64_t multiply_adds() const { return std::uint64_t{m} * n * k; }
};

}  // namespace vkbench::cpu
