// A blocked product in the manner of BLIS. Part of B is transposed into panels that stay in the
// second-level cache, and a few rows of A go along them with a tile of sums in registers.

#include <algorithm>
#include <array>
#include <cstring>
#include <type_traits>

#include "probes/common/cpu/threads.hpp"
#include "probes/matrix/cpu/products.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "probes/matrix/cpu/gemm.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vkbench::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t tile_rows = 6;
// A row of the tile takes four vectors where there are 32 registers, and two where there are 16.
constexpr std::size_t tile_vectors =
    HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_MAX_BYTES < 64 ? 2 : 4;
constexpr std::size_t tile_columns = tile_vectors * hn::MaxLanes(hn::ScalableTag<float>());
static_assert(tile_columns % 4 == 0, "Panels are made four columns at a time");
constexpr std::size_t block_columns = 256;
constexpr std::size_t block_depth = 256;  // In lanes, each of which is one real or two int16

// int8 is multiplied as pairs of int16, wherever there are vectors to hold them.
using Whole = std::conditional_t<HWY_TARGET == HWY_SCALAR, std::int32_t, std::int16_t>;
template <class Lane>
constexpr std::size_t numbers_in_lane = std::is_integral_v<Lane> ? sizeof(Lane) / sizeof(Whole) : 1;

/// Converts `count` lanes' numbers to the type that they are multiplied in.
template <class From, class To, class Lane>
void widen(const std::byte* from, std::size_t count, Lane* to) {
  const hn::CappedTag<To, 16 / sizeof(From)> wide;  // A row's padding is within 16 bytes
  const hn::Rebind<From, decltype(wide)> narrow;
  const hn::Repartition<Lane, decltype(wide)> lanes;
  for (std::size_t at = 0; at < count; at += hn::Lanes(lanes)) {
    const auto numbers =
        hn::LoadU(narrow, reinterpret_cast<const From*>(from) + at * numbers_in_lane<Lane>);
    hn::StoreU(hn::BitCast(lanes, hn::PromoteTo(wide, numbers)), lanes, to + at);
  }
}

template <class Lane>
void read_lanes(Element element, const std::byte* from, std::size_t count, Lane* to) {
  if constexpr (std::is_integral_v<Lane>)
    widen<std::int8_t, Whole>(from, count, to);
  else if (element == Element::fp16)
    widen<hwy::float16_t, float>(from, count, to);
  else if (element == Element::bf16)
    widen<hwy::bfloat16_t, float>(from, count, to);
  else
    std::memcpy(to, from, count * sizeof(Lane));
}

template <class Vector>
HWY_INLINE Vector multiply_add(Vector left, Vector right, Vector sum) {
  const hn::DFromV<Vector> d;
  if constexpr (numbers_in_lane<hn::TFromV<Vector>> == 2) {
    const hn::Repartition<std::int16_t, decltype(d)> pairs;
    Vector odd = hn::Zero(d);
    const Vector even = hn::ReorderWidenMulAccumulate(d, hn::BitCast(pairs, left),
                                                      hn::BitCast(pairs, right), hn::Zero(d), odd);
    return hn::Add(sum, hn::RearrangeToOddPlusEven(even, odd));
  } else if constexpr (std::is_integral_v<hn::TFromV<Vector>>) {
    return hn::Add(sum, hn::Mul(left, right));
  } else {
    return hn::MulAdd(left, right, sum);
  }
}

/// Adds a tile of sums to those at `c`, or with `is_first` replaces them.
template <class Lane>
HWY_NOINLINE void multiply_tile(const Lane* rows, const Lane* panel, std::size_t depth, Lane* c,
                                std::size_t pitch, bool is_first) {
  const hn::ScalableTag<Lane> d;
  constexpr std::size_t tile = tile_rows * tile_vectors;
  const auto place = [&](std::size_t at) {
    return c + at / tile_vectors * pitch + at % tile_vectors * hn::Lanes(d);
  };
  hn::Vec<decltype(d)> sums[tile];  // NOLINT(*-c-arrays): std::array would drop their alignment
#pragma GCC unroll 24
  for (std::size_t at = 0; at < tile; ++at)
    sums[at] = is_first ? hn::Zero(d) : hn::LoadU(d, place(at));
  for (std::size_t k = 0; k < depth; ++k) {
#pragma GCC unroll 24
    for (std::size_t at = 0; at < tile; ++at)
      sums[at] = multiply_add(
          hn::Set(d, rows[at / tile_vectors * block_depth + k]),
          hn::Load(d, panel + k * tile_columns + at % tile_vectors * hn::Lanes(d)), sums[at]);
  }
#pragma GCC unroll 24
  for (std::size_t at = 0; at < tile; ++at) hn::StoreU(sums[at], d, place(at));
}

/// One thread's work: `part` is its own rows of A by its own rows of B.
template <class Lane>
class BlockedProduct {
 public:
  BlockedProduct(const Product& part, std::size_t c_pitch)
      : part_(part), pitch_(part.a().pitch()), c_pitch_(c_pitch) {}

  void multiply(const std::byte* a, const std::byte* b, Lane* c) {
    const std::size_t all_lanes = ceil_div(part_.k, numbers_in_lane<Lane>);
    for (std::size_t column = 0; column < part_.n; column += block_columns) {
      for (std::size_t lane = 0; lane < all_lanes; lane += block_depth) {
        const std::size_t start = bytes_of(part_.element, lane * numbers_in_lane<Lane>);
        width_ = std::min(block_columns, part_.n - column);
        depth_ = std::min(block_depth, all_lanes - lane);
        make_panels(b + column * pitch_ + start);
        for (std::size_t row = 0; row < part_.m; row += tile_rows)
          multiply_rows(a + row * pitch_ + start, std::min(tile_rows, part_.m - row),
                        c + row * c_pitch_ + column, lane == 0);
      }
    }
  }

 private:
  /// Rows past the last repeat it, and give sums that are never stored.
  void read_rows(const std::byte* first, std::size_t count, std::size_t wanted) {
    for (std::size_t row = 0; row < wanted; ++row)
      read_lanes(part_.element, first + std::min(row, count - 1) * pitch_, depth_,
                 &rows_[row * block_depth]);
  }

  void make_panels(const std::byte* b) {
    for (std::size_t column = 0; column < round_up(width_, tile_columns); column += 4) {
      const std::size_t real = std::min(column, width_ - 1);
      read_rows(b + real * pitch_, width_ - real, 4);
      Lane* const to =
          &panels_[column / tile_columns * tile_columns * depth_ + column % tile_columns];
      for (std::size_t k = 0; k < depth_; ++k)
        for (std::size_t row = 0; row < 4; ++row)
          to[k * tile_columns + row] = rows_[row * block_depth + k];
    }
  }

  void multiply_rows(const std::byte* a, std::size_t height, Lane* c, bool is_first) {
    read_rows(a, height, tile_rows);
    for (std::size_t column = 0; column < width_; column += tile_columns) {
      const Lane* const panel = &panels_[column * depth_];
      const std::size_t width = std::min(tile_columns, width_ - column);
      if (height == tile_rows && width == tile_columns) {
        multiply_tile(rows_.data(), panel, depth_, c + column, c_pitch_, is_first);
        continue;
      }
      multiply_tile(rows_.data(), panel, depth_, edge_.data(), tile_columns, true);
      for (std::size_t row = 0; row < height; ++row) {
        Lane* const sums = c + row * c_pitch_ + column;
        for (std::size_t at = 0; at < width; ++at)
          sums[at] = edge_[row * tile_columns + at] + (is_first ? 0 : sums[at]);
      }
    }
  }

  Product part_;
  std::size_t pitch_;
  std::size_t c_pitch_;
  std::size_t width_ = 0;  ///< Of the block in hand, like the next
  std::size_t depth_ = 0;
  alignas(64) std::array<Lane, block_columns * block_depth> panels_;
  alignas(64) std::array<Lane, tile_rows * block_depth> rows_;
  std::array<Lane, tile_rows * tile_columns> edge_;
};

void multiply_part(const Product& part, const std::byte* a, const std::byte* b, std::byte* c,
                   std::size_t c_pitch) {
  if (part.element == Element::int8)
    BlockedProduct<std::int32_t>(part, c_pitch).multiply(a, b, reinterpret_cast<std::int32_t*>(c));
  else
    BlockedProduct<float>(part, c_pitch).multiply(a, b, reinterpret_cast<float*>(c));
}

}  // namespace
}  // namespace vkbench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vkbench::cpu {
namespace {

/// How many of the threads share each row of C. Each transposes its own part of B, which costs
/// about four times as much as reading its part of A.
std::size_t threads_across(const Product& product, std::size_t threads) {
  const auto cost = [&](std::size_t across) {
    return 4 * ceil_div(product.n, across) + ceil_div(product.m, threads / across);
  };
  std::size_t best = 1;
  for (std::size_t across = 2; across <= threads; ++across)
    if (threads % across == 0 && cost(across) < cost(best)) best = across;
  return best;
}

}  // namespace

HWY_EXPORT(multiply_part);

void gemm_vector(const Product& product, std::span<const std::byte> a, std::span<const std::byte> b,
                 std::span<std::byte> c, std::uint32_t threads) {
  const std::size_t across = threads_across(product, threads);
  const std::size_t width = round_up(ceil_div(product.n, across), 16);  // Whole cache lines
  const std::size_t height = ceil_div(product.m, threads / across);
  const std::size_t pitch = product.a().pitch();
  parallel_for(threads, threads, [&](std::size_t begin, std::size_t end) {
    for (std::size_t part = begin; part < end; ++part) {
      const std::size_t row = part / across * height, column = part % across * width;
      if (row >= product.m || column >= product.n) continue;
      HWY_DYNAMIC_DISPATCH(multiply_part)
      ({product.element, std::min(height, product.m - row), std::min(width, product.n - column),
        product.k},
       &a[row * pitch], &b[column * pitch], &c[(row * product.n + column) * sizeof(float)],
       product.n);
    }
  });
}

}  // namespace vkbench::cpu
#endif
