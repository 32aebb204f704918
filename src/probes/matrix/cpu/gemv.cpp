#include <algorithm>
#include <cstring>

#include "probes/common/cpu/threads.hpp"
#include "probes/matrix/cpu/products.hpp"
#include "probes/matrix/cpu/weights.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "probes/matrix/cpu/gemv.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vkbench::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t half_block = block_weights / 2;
using Floats = hn::CappedTag<float, half_block>;
using Vector = hn::Vec<Floats>;
template <class T>
using Lanes = hn::Rebind<T, Floats>;

template <class T>
HWY_INLINE auto load_as(const std::byte* bytes, std::size_t at) {
  return hn::LoadU(Lanes<T>(), reinterpret_cast<const T*>(bytes) + at);
}

/// The weights from number `at` of a block, before its scale.
template <Element element>
HWY_INLINE Vector weights_at(const std::byte* block, std::size_t at) {
  const Lanes<std::int32_t> whole;
  if constexpr (element == Element::fp16) {
    return hn::PromoteTo(Floats(), load_as<hwy::float16_t>(block, at));
  } else if constexpr (element == Element::q8_0) {
    return hn::ConvertTo(Floats(),
                         hn::PromoteTo(whole, load_as<std::int8_t>(block + scale_bytes, at)));
  } else {
    const auto bytes =
        hn::PromoteTo(whole, load_as<std::uint8_t>(block + scale_bytes, at % half_block));
    const auto half =
        at < half_block ? hn::And(bytes, hn::Set(whole, 15)) : hn::ShiftRight<4>(bytes);
    return hn::ConvertTo(Floats(), hn::Sub(half, hn::Set(whole, 8)));
  }
}

HWY_INLINE Vector scale_of(const std::byte* block) {
  std::uint16_t bits = 0;
  std::memcpy(&bits, block, sizeof bits);
  return hn::PromoteTo(Floats(),
                       hn::BitCast(Lanes<hwy::float16_t>(), hn::Set(Lanes<std::uint16_t>(), bits)));
}

template <Element element>
HWY_INLINE Vector add_block(const std::byte* block, const float* x, Vector sum) {
  const Floats d;
  hwy::Prefetch(block + 1024);  // The hardware's prefetcher stops at the end of each page
  Vector dot = hn::Mul(weights_at<element>(block, 0), hn::LoadU(d, x));
#pragma GCC unroll 8
  for (std::size_t at = hn::MaxLanes(d); at < block_weights; at += hn::MaxLanes(d))
    dot = hn::MulAdd(weights_at<element>(block, at), hn::LoadU(d, x + at), dot);
  return is_quantised(element) ? hn::MulAdd(dot, scale_of(block), sum) : hn::Add(dot, sum);
}

/// It takes a row from each quarter of the matrix at once, since one stream leaves memory idle.
template <Element element>
void multiply_quarters(const Matrix& matrix, const std::byte* weights, const float* x, float* y) {
  const Floats d;
  constexpr std::size_t streams = 4;
  const std::size_t done = matrix.columns / block_weights * block_weights;
  const std::size_t pitch = matrix.pitch(), rest = bytes_of(element, done);
  const std::size_t quarter = ceil_div(matrix.rows, streams);
  for (std::size_t first = 0; first < quarter; ++first) {
    const auto row = [&](std::size_t at) {
      return std::min(first + at * quarter, matrix.rows - 1);
    };
    Vector sums[streams];  // NOLINT(*-c-arrays): std::array would drop their alignment
    for (Vector& sum : sums) sum = hn::Zero(d);
    for (std::size_t column = 0; column < done; column += block_weights) {
      const std::byte* const blocks = weights + bytes_of(element, column);
#pragma GCC unroll 4
      for (std::size_t at = 0; at < streams; ++at)
        sums[at] = add_block<element>(blocks + row(at) * pitch, x + column, sums[at]);
    }
    for (std::size_t at = 0; at < streams; ++at)
      y[row(at)] = hn::GetLane(hn::SumOfLanes(d, sums[at])) +
                   dot_of_row(element, {weights + row(at) * pitch + rest, pitch - rest},
                              {x + done, matrix.columns - done});
  }
}

void multiply_rows(const Matrix& matrix, const std::byte* weights, const float* x, float* y) {
  const auto multiply = matrix.element == Element::q8_0   ? multiply_quarters<Element::q8_0>
                        : matrix.element == Element::q4_0 ? multiply_quarters<Element::q4_0>
                                                          : multiply_quarters<Element::fp16>;
  multiply(matrix, weights, x, y);
}

}  // namespace
}  // namespace vkbench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vkbench::cpu {

HWY_EXPORT(multiply_rows);

void gemv_vector(const Matrix& matrix, std::span<const std::byte> weights, std::span<const float> x,
                 std::span<float> y, std::uint32_t threads) {
  parallel_for(matrix.rows, threads, [&](std::size_t begin, std::size_t end) {
    HWY_DYNAMIC_DISPATCH(multiply_rows)
    ({matrix.element, end - begin, matrix.columns}, weights.data() + begin * matrix.pitch(),
     x.data(), y.data() + begin);
  });
}

}  // namespace vkbench::cpu
#endif
