#pragma once

#include <span>
#include <vector>

#include "probes/matrix/cpu/matrix.hpp"

// The inputs of `gemm`, and its reference.
namespace vkbench::cpu {

/// The longest side whose sums are still exact: 127 * 127 * K must fit in an int32.
inline constexpr std::size_t longest_product_side = std::size_t{1} << 17;

/// A or B. Its numbers are odd, so that no term is zero, and small, so that every order of summing
/// is exact. Each row is the sum of two random *parts*, one odd and one even, and no two rows have
/// the same two. The product then follows from the few products of the parts.
class Factor {
 public:
  enum class Side : std::uint8_t { a, b };

  Factor(const Product& product, Side side, std::uint64_t seed);

  void write_row(std::size_t row, std::span<std::byte> bytes) const;

 private:
  friend class KnownProduct;

  std::size_t part_count() const { return parts_.size() / matrix_.columns; }
  std::span<const std::int16_t> part(std::size_t number) const;

  Matrix matrix_;
  std::vector<std::int16_t> parts_;  ///< The odd ones, and then the even ones
};

/// C, for the two Factors with this seed.
class KnownProduct {
 public:
  KnownProduct(const Product& product, std::uint64_t seed);

  void write_row(std::size_t row, std::span<std::byte> bytes) const;

 private:
  Product product_;
  std::size_t b_parts_ = 0;
  std::vector<std::int32_t> dots_;  ///< Of each part of A with each part of B
};

}  // namespace vkbench::cpu
