// Float functions that give the same bits at every width, and the same as shaders/exact_float.glsl.
// docs/reference/probes.md has the rules. Highway includes this once for each instruction set.
#if defined(VKBENCH_CPU_EXACT_FLOAT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VKBENCH_CPU_EXACT_FLOAT_INL
#undef VKBENCH_CPU_EXACT_FLOAT_INL
#else
#define VKBENCH_CPU_EXACT_FLOAT_INL
#endif

#include "probes/geometry/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace vkbench::cpu::HWY_NAMESPACE {

/// `L` is OneLane or Lanes<N>.
template <class L>
struct ExactFloat {
  using Float = typename L::Float;
  using Uint = typename L::Uint;

  struct SinCos {
    Float sine;
    Float cosine;
  };

  /// `x` as it is to be stored, with -0 turned into +0.
  static HWY_INLINE Float stored(Float x) { return x + 0.0F; }

  static HWY_INLINE Uint hash(Uint x) {
    const Uint state = x * 747796405U + 2891336453U;
    const Uint word = (state ^ (state >> ((state >> 28) + 4U))) * 277803737U;
    return word ^ (word >> 22);
  }

  static HWY_INLINE Uint hash2(Uint a, Uint b) { return hash(a ^ hash(b + 0x9e3779b9U)); }

  static HWY_INLINE Float hash01(Uint index, std::uint32_t stream) {
    return L::to_float(hash2(index, stream) >> 8) * 0x1p-24F;
  }

  /// The result is finite at 0, so that a zero vector normalises to zero.
  static HWY_INLINE Float inverse_sqrt(Float x) {
    Float y = L::from_bits(Uint(0x5f375a86U) - (L::to_bits(x) >> 1));
    const Float half_x = x * 0.5F;
    for (int step = 0; step < 3; ++step) y = y * (Float(1.5F) - half_x * y * y);
    return y;
  }

  static HWY_INLINE SinCos sin_cos(Float angle) {
    const Float quarters = L::floor(angle * 0.63661977F + 0.5F);
    // A quarter turn in three parts, the first two short enough for their products to be exact.
    const Float r = angle - quarters * 1.5703125F - quarters * 4.837512969970703125e-4F -
                    quarters * 7.54979e-8F;
    const Float r2 = r * r;
    const Float sine = ((r2 * -1.9515296e-4F + 8.3321609e-3F) * r2 - 0.16666655F) * r2 * r + r;
    const Float cosine =
        (((r2 * 2.4433157e-5F - 1.3887316e-3F) * r2 + 4.1666646e-2F) * r2 - 0.5F) * r2 + 1.0F;

    const Uint quadrant = L::to_whole(quarters);
    const Uint odd = quadrant & 1U;
    return {
        L::from_bits(L::to_bits(L::if_zero(odd, sine, cosine)) ^ ((quadrant & 2U) << 30)),
        L::from_bits(L::to_bits(L::if_zero(odd, cosine, sine)) ^ (((quadrant + 1U) & 2U) << 30))};
  }
};

}  // namespace vkbench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
