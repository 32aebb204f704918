// Lets one template serve as plain scalar code and as vector code of any width. Highway includes
// this once for each instruction set.
#if defined(VKBENCH_CPU_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VKBENCH_CPU_LANES_INL
#undef VKBENCH_CPU_LANES_INL
#else
#define VKBENCH_CPU_LANES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace vkbench::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// One lane, in ordinary C++.
struct OneLane {
  using Float = float;
  using Uint = std::uint32_t;
  static constexpr std::uint32_t count = 1;

  static Uint numbers_from(std::uint32_t first) { return first; }
  static Uint to_bits(Float x) { return std::bit_cast<Uint>(x); }
  static Float from_bits(Uint x) { return std::bit_cast<Float>(x); }
  /// Both conversions are of signed values, and to_whole rounds towards zero.
  static Float to_float(Uint x) { return static_cast<Float>(static_cast<std::int32_t>(x)); }
  static Uint to_whole(Float x) { return static_cast<Uint>(static_cast<std::int32_t>(x)); }
  static Float floor(Float x) { return std::floor(x); }
  static Float if_zero(Uint test, Float yes, Float no) { return test == 0 ? yes : no; }

  static Float load(const float* from) { return *from; }
  static void store(float* to, Float x) { *to = x; }
  /// Stores each lane's three floats, packed.
  static void store_triples(float* to, Float x, Float y, Float z) {
    to[0] = x;
    to[1] = y;
    to[2] = z;
  }
  /// Loads each lane's four floats, `stride` floats after the last lane's.
  static std::array<Float, 4> load_quads(const float* from, std::size_t /*stride*/) {
    return {from[0], from[1], from[2], from[3]};
  }
  static void store_quads(float* to, std::size_t /*stride*/, const std::array<Float, 4>& quad) {
    std::memcpy(to, quad.data(), sizeof quad);
  }
};

/// A vector with operators. A scalar may stand on their right.
template <class T, std::uint32_t N>
struct Pack {
  using Tag = hn::FixedTag<T, N>;
  hn::Vec<Tag> v;

  HWY_INLINE Pack(hn::Vec<Tag> vector) : v(vector) {}
  HWY_INLINE Pack(T scalar) : v(hn::Set(Tag(), scalar)) {}

  HWY_INLINE Pack operator+(Pack other) const { return hn::Add(v, other.v); }
  HWY_INLINE Pack operator-(Pack other) const { return hn::Sub(v, other.v); }
  HWY_INLINE Pack operator*(Pack other) const { return hn::Mul(v, other.v); }
  HWY_INLINE Pack operator&(Pack other) const { return hn::And(v, other.v); }
  HWY_INLINE Pack operator^(Pack other) const { return hn::Xor(v, other.v); }
  HWY_INLINE Pack operator<<(Pack bits) const { return hn::Shl(v, bits.v); }
  HWY_INLINE Pack operator>>(Pack bits) const { return hn::Shr(v, bits.v); }
  HWY_INLINE Pack operator<<(int bits) const { return hn::ShiftLeftSame(v, bits); }
  HWY_INLINE Pack operator>>(int bits) const { return hn::ShiftRightSame(v, bits); }
};

/// What OneLane does, N at a time.
template <std::uint32_t N>
struct Lanes {
  using Float = Pack<float, N>;
  using Uint = Pack<std::uint32_t, N>;
  static constexpr std::uint32_t count = N;
  static constexpr hn::FixedTag<float, N> floats{};
  static constexpr hn::FixedTag<std::uint32_t, N> uints{};
  static constexpr hn::FixedTag<std::int32_t, N> ints{};

  static HWY_INLINE Uint numbers_from(std::uint32_t first) {
    return Uint(hn::Iota(uints, 0)) + first;
  }
  static HWY_INLINE Uint to_bits(Float x) { return hn::BitCast(uints, x.v); }
  static HWY_INLINE Float from_bits(Uint x) { return hn::BitCast(floats, x.v); }
  static HWY_INLINE Float to_float(Uint x) { return hn::ConvertTo(floats, hn::BitCast(ints, x.v)); }
  static HWY_INLINE Uint to_whole(Float x) { return hn::BitCast(uints, hn::ConvertTo(ints, x.v)); }
  static HWY_INLINE Float floor(Float x) { return hn::Floor(x.v); }
  static HWY_INLINE Float if_zero(Uint test, Float yes, Float no) {
    return hn::IfThenElse(hn::RebindMask(floats, hn::Eq(test.v, hn::Zero(uints))), yes.v, no.v);
  }

  static HWY_INLINE Float load(const float* from) { return hn::LoadU(floats, from); }
  static HWY_INLINE void store(float* to, Float x) { hn::StoreU(x.v, floats, to); }
  static HWY_INLINE void store_triples(float* to, Float x, Float y, Float z) {
    hn::StoreInterleaved3(x.v, y.v, z.v, floats, to);
  }
  static HWY_INLINE std::array<Float, 4> load_quads(const float* from, std::size_t stride) {
    std::array<float, 4 * N> packed;
    for (std::size_t lane = 0; lane < N; ++lane)
      std::memcpy(&packed[4 * lane], from + lane * stride, 4 * sizeof(float));
    std::array<Float, 4> quad{0.0F, 0.0F, 0.0F, 0.0F};
    hn::LoadInterleaved4(floats, packed.data(), quad[0].v, quad[1].v, quad[2].v, quad[3].v);
    return quad;
  }
  static HWY_INLINE void store_quads(float* to, std::size_t stride,
                                     const std::array<Float, 4>& quad) {
    std::array<float, 4 * N> packed;
    hn::StoreInterleaved4(quad[0].v, quad[1].v, quad[2].v, quad[3].v, floats, packed.data());
    for (std::size_t lane = 0; lane < N; ++lane)
      std::memcpy(to + lane * stride, &packed[4 * lane], 4 * sizeof(float));
  }
};

}  // namespace vkbench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
