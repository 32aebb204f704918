// Each 128 bits of a vector hold one line of one block, in 16-bit lanes. That is exact for all that
// a real stream holds. The few blocks for which it may not be are detected, and redone in 32 bits.
#include <array>

#include "probes/common/cpu/threads.hpp"
#include "probes/idct/cpu/idct.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "probes/idct/cpu/vector.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vkbench::cpu::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128 || !(HWY_ARCH_X86 || HWY_ARCH_ARM_A64)

void idct_strip(const std::int16_t* coefficients, std::uint8_t* pixels, std::size_t width) {
  idct_add_scalar({coefficients, 8 * width}, {pixels, 8 * width}, width);
}

#else

namespace hn = hwy::HWY_NAMESPACE;

/// Saturating 16-bit arithmetic.
template <class D>
struct Narrow {
  using V = hn::Vec<D>;

  static HWY_INLINE V add(V a, V b) { return hn::SaturatedAdd(a, b); }
  static HWY_INLINE V sub(V a, V b) { return hn::SaturatedSub(a, b); }
  /// R(11585 a)
  static HWY_INLINE V scale(V a) { return hn::MulFixedPoint15(a, hn::Set(D(), 2 * 11585)); }

  /// R(j a + k b)
  static HWY_INLINE V mix(std::int16_t j, V a, std::int16_t k, V b) {
#if HWY_ARCH_ARM_A64
    // Highway has no rounding, narrowing shift, and its pairwise product takes twice the steps.
    const int32x4_t low = vmlal_n_s16(vmull_n_s16(vget_low_s16(a.raw), j), vget_low_s16(b.raw), k);
    const int32x4_t high = vmlal_high_n_s16(vmull_high_n_s16(a.raw, j), b.raw, k);
    return V(vqrshrn_high_n_s32(vqrshrn_n_s32(low, 14), high, 14));
#else
    const D d;
    const hn::RepartitionToWide<D> wide;
    const V factors = hn::BitCast(d, hn::Set(wide, k * 65536 + static_cast<std::uint16_t>(j)));
    const auto half = hn::Set(wide, 8192);
    auto unused = hn::Zero(wide);  // On x86, each pair's whole sum is in the result
    const auto low =
        hn::ReorderWidenMulAccumulate(wide, hn::InterleaveLower(d, a, b), factors, half, unused);
    const auto high =
        hn::ReorderWidenMulAccumulate(wide, hn::InterleaveUpper(d, a, b), factors, half, unused);
    return hn::ReorderDemote2To(d, hn::ShiftRight<14>(low), hn::ShiftRight<14>(high));
#endif
  }
};

/// The definition's wrapping 32-bit arithmetic.
template <class D>
struct Wide {
  using V = hn::Vec<D>;

  static HWY_INLINE V add(V a, V b) { return hn::Add(a, b); }
  static HWY_INLINE V sub(V a, V b) { return hn::Sub(a, b); }
  static HWY_INLINE V scale(V a) { return round_shift(times(11585, a)); }
  static HWY_INLINE V mix(int j, V a, int k, V b) {
    return round_shift(add(times(j, a), times(k, b)));
  }
  static HWY_INLINE V times(int factor, V a) { return hn::Mul(a, hn::Set(D(), factor)); }
  static HWY_INLINE V round_shift(V a) { return hn::ShiftRight<14>(add(a, hn::Set(D(), 8192))); }
};

template <class V>
using Lines = std::array<V, 8>;

template <class M, class V>
HWY_INLINE Lines<V> transform(const Lines<V>& x) {
  const V a0 = M::scale(M::add(x[0], x[4]));
  const V a1 = M::scale(M::sub(x[0], x[4]));
  const V a2 = M::mix(6270, x[2], -15137, x[6]);
  const V a3 = M::mix(15137, x[2], 6270, x[6]);
  const V a4 = M::mix(3196, x[1], -16069, x[7]);
  const V a7 = M::mix(16069, x[1], 3196, x[7]);
  const V a5 = M::mix(13623, x[5], -9102, x[3]);
  const V a6 = M::mix(9102, x[5], 13623, x[3]);
  const V p = M::sub(a7, a6);
  const V q = M::sub(a4, a5);
  const std::array e{M::add(a0, a3), M::add(a1, a2), M::sub(a1, a2), M::sub(a0, a3)};
  const std::array o{M::add(a7, a6), M::scale(M::add(p, q)), M::scale(M::sub(p, q)),
                     M::add(a4, a5)};
  return {M::add(e[0], o[0]), M::add(e[1], o[1]), M::add(e[2], o[2]), M::add(e[3], o[3]),
          M::sub(e[3], o[3]), M::sub(e[2], o[2]), M::sub(e[1], o[1]), M::sub(e[0], o[0])};
}

/// Interleaves each line with the one four on. Three of these transpose every block.
template <class D>
HWY_INLINE Lines<hn::Vec<D>> riffle(D d, const Lines<hn::Vec<D>>& x) {
  return {hn::InterleaveLower(d, x[0], x[4]), hn::InterleaveUpper(d, x[0], x[4]),
          hn::InterleaveLower(d, x[1], x[5]), hn::InterleaveUpper(d, x[1], x[5]),
          hn::InterleaveLower(d, x[2], x[6]), hn::InterleaveUpper(d, x[2], x[6]),
          hn::InterleaveLower(d, x[3], x[7]), hn::InterleaveUpper(d, x[3], x[7])};
}

/// Loads the same row of as many consecutive blocks as fill a vector.
template <class D>
HWY_INLINE hn::Vec<D> load_row(D d, const hn::TFromD<D>* row) {
  if constexpr (hn::MaxLanes(D()) <= 8) {
    return hn::LoadU(d, row);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_row(half, row + 8 * hn::Lanes(half)), load_row(half, row));
  }
}

template <class D>
HWY_INLINE Lines<hn::Vec<D>> load_rows(D d, const hn::TFromD<D>* top) {
  return {load_row(d, top),      load_row(d, top + 8),  load_row(d, top + 16),
          load_row(d, top + 24), load_row(d, top + 32), load_row(d, top + 40),
          load_row(d, top + 48), load_row(d, top + 56)};
}

template <class D>
HWY_INLINE void add_to_pixels(D d, hn::Vec<D> residuals, std::uint8_t* pixels) {
  const hn::Rebind<std::uint8_t, D> bytes;
  const auto sum = hn::Add(hn::PromoteTo(d, hn::LoadU(bytes, pixels)), residuals);
  hn::StoreU(hn::DemoteTo(bytes, sum), bytes, pixels);
}

HWY_NOINLINE void add_wide_block(const std::int16_t* block, std::uint8_t* pixels,
                                 std::size_t stride) {
  using D = hn::CappedTag<std::int32_t, 8>;
  const D d;
  HWY_ALIGN std::array<std::int32_t, 64> columns;
  HWY_ALIGN std::array<std::int32_t, 64> rows;
  for (std::size_t at = 0; at < 64; ++at) columns[at] = block[at % 8 * 8 + at / 8];
  for (std::size_t lane = 0; lane < 8; lane += hn::Lanes(d)) {
    const auto x = transform<Wide<D>>(load_rows(d, &columns[lane]));
    for (std::size_t line = 0; line < 8; ++line) hn::Store(x[line], d, &columns[8 * line + lane]);
  }
  for (std::size_t at = 0; at < 64; ++at) rows[at] = columns[at % 8 * 8 + at / 8];
  for (std::size_t lane = 0; lane < 8; lane += hn::Lanes(d)) {
    const auto x = transform<Wide<D>>(load_rows(d, &rows[lane]));
    for (std::size_t line = 0; line < 8; ++line)
      add_to_pixels(d, hn::ShiftRight<5>(hn::Add(x[line], hn::Set(d, 16))),
                    pixels + line * stride + lane);
  }
}

// A pass that saturates anywhere has an output of at least 32767 / sqrt(2), and a pass's largest
// output is at least its largest input / sqrt(2). So results well under 32767 / 2 are exact.
constexpr std::int16_t surely_exact = 16000;

template <class D>
HWY_INLINE void add_blocks(D d, const std::int16_t* blocks, std::uint8_t* pixels,
                           std::size_t stride) {
  auto x = load_rows(d, blocks);
  x = transform<Narrow<D>>(riffle(d, riffle(d, riffle(d, x))));
  x = transform<Narrow<D>>(riffle(d, riffle(d, riffle(d, x))));

  auto most = x[0];
  auto least = x[0];
  HWY_UNROLL(8)
  for (std::size_t row = 1; row < 8; ++row) {
    most = hn::Max(most, x[row]);
    least = hn::Min(least, x[row]);
  }
  const auto largest = hn::Max(most, hn::SaturatedSub(hn::Zero(d), least));
  if (HWY_UNLIKELY(!hn::AllFalse(d, hn::Gt(largest, hn::Set(d, surely_exact))))) {
    for (std::size_t left = 0; left < hn::Lanes(d); left += 8)
      add_wide_block(blocks + 8 * left, pixels + left, stride);
    return;
  }
  HWY_UNROLL(8)
  for (std::size_t row = 0; row < 8; ++row)  // The product is (x + 16) >> 5
    add_to_pixels(d, hn::MulFixedPoint15(x[row], hn::Set(d, 1024)), pixels + row * stride);
}

/// Transforms one row of blocks.
void idct_strip(const std::int16_t* coefficients, std::uint8_t* pixels, std::size_t width) {
  const hn::ScalableTag<std::int16_t> full;
  std::size_t left = 0;
  for (; left + hn::Lanes(full) <= width; left += hn::Lanes(full))
    add_blocks(full, coefficients + 8 * left, pixels + left, width);
  for (; left < width; left += 8)
    add_blocks(hn::Full128<std::int16_t>(), coefficients + 8 * left, pixels + left, width);
}

#endif

}  // namespace
}  // namespace vkbench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vkbench::cpu {

HWY_EXPORT(idct_strip);

void idct_add_vector(std::span<const std::int16_t> coefficients, std::span<std::uint8_t> pixels,
                     std::size_t width, std::uint32_t threads) {
  const std::size_t strip = 8 * width;
  parallel_for(pixels.size() / strip, threads, [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin * strip; at < end * strip; at += strip)
      HWY_DYNAMIC_DISPATCH(idct_strip)(&coefficients[at], &pixels[at], width);
  });
}

}  // namespace vkbench::cpu
#endif
