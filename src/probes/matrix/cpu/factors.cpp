#include "probes/matrix/cpu/factors.hpp"

#include <fp16.h>

#include <bit>
#include <numeric>

#include "base/splitmix.hpp"
#include "vkbench/data.hpp"

namespace vkbench::cpu {
namespace {

constexpr std::size_t odd_parts = 127;  // A prime, so that no tile lines up with it

/// The two parts that a row is the sum of.
std::array<std::size_t, 2> parts_of_row(std::size_t row) {
  return {row % odd_parts, odd_parts + row / odd_parts};
}

/// Reals are ±1 and ±3, and int8 takes its whole range.
int draw_number(Element element, bool is_odd, std::uint64_t random) {
  const int sign = random % 2 == 0 ? 1 : -1;
  const int half = element == Element::int8 ? static_cast<int>(random / 2 % 32) : 0;
  return sign * (2 * half + (is_odd ? 1 : 2));
}

template <class T>
void write_sums(std::span<const std::int16_t> odd, std::span<const std::int16_t> even,
                std::span<std::byte> bytes, auto encode) {
  const std::span<T> numbers = edit_as<T>(bytes);
  for (std::size_t at = 0; at < odd.size(); ++at)
    numbers[at] = static_cast<T>(encode(static_cast<float>(odd[at] + even[at])));
}

}  // namespace

Factor::Factor(const Product& product, Side side, std::uint64_t seed)
    : matrix_(side == Side::a ? product.a() : product.b()),
      parts_((odd_parts + ceil_div(matrix_.rows, odd_parts)) * product.k) {
  const std::uint64_t own_seed = splitmix64(seed, static_cast<std::uint64_t>(side));
  const std::size_t first_even = odd_parts * product.k;
  for (std::size_t at = 0; at < parts_.size(); ++at)
    parts_[at] = static_cast<std::int16_t>(
        draw_number(product.element, at < first_even, splitmix64(own_seed, at)));
  if (product.element != Element::fp32) return;
  // One column is about ±3072, whose odd neighbours take 12 bits. TF32 and fp16 would round them.
  const std::size_t column = side == Side::a ? 0 : product.k - 1;
  for (std::size_t at = first_even + column; at < parts_.size(); at += product.k)
    parts_[at] = static_cast<std::int16_t>(parts_[at] * 1536);
}

std::span<const std::int16_t> Factor::part(std::size_t number) const {
  return std::span(parts_).subspan(number * matrix_.columns, matrix_.columns);
}

void Factor::write_row(std::size_t row, std::span<std::byte> bytes) const {
  const auto [odd, even] = parts_of_row(row);
  const auto as_fp16 = [](float value) { return fp16_ieee_from_fp32_value(value); };
  const auto as_bf16 = [](float value) { return std::bit_cast<std::uint32_t>(value) >> 16; };
  switch (matrix_.element) {
    case Element::fp16: return write_sums<std::uint16_t>(part(odd), part(even), bytes, as_fp16);
    case Element::bf16: return write_sums<std::uint16_t>(part(odd), part(even), bytes, as_bf16);
    case Element::int8:
      return write_sums<std::int8_t>(part(odd), part(even), bytes, std::identity());
    default: return write_sums<float>(part(odd), part(even), bytes, std::identity());
  }
}

KnownProduct::KnownProduct(const Product& product, std::uint64_t seed) : product_(product) {
  const Factor a(product, Factor::Side::a, seed), b(product, Factor::Side::b, seed);
  b_parts_ = b.part_count();
  dots_.resize(a.part_count() * b_parts_);
  for (std::size_t at = 0; at < dots_.size(); ++at) {
    const std::span left = a.part(at / b_parts_), right = b.part(at % b_parts_);
    dots_[at] = std::inner_product(left.begin(), left.end(), right.begin(), 0);
  }
}

void KnownProduct::write_row(std::size_t row, std::span<std::byte> bytes) const {
  for (std::size_t column = 0; column < product_.n; ++column) {
    std::int32_t sum = 0;
    for (const std::size_t left : parts_of_row(row))
      for (const std::size_t right : parts_of_row(column)) sum += dots_[left * b_parts_ + right];
    if (product_.element == Element::int8)
      edit_as<std::int32_t>(bytes)[column] = sum;
    else
      edit_as<float>(bytes)[column] = static_cast<float>(sum);
  }
}

}  // namespace vkbench::cpu
