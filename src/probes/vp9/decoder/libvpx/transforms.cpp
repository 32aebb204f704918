#include <bit>

#include "probes/vp9/decoder/libvpx/hooks.hpp"
#include "probes/vp9/decoder/libvpx/internals.hpp"

namespace vkbench::vp9 {
namespace {

void add_by_libvpx(const Transform& item, const std::int32_t* coefficients, Pixels pixels) {
  const auto pitch = static_cast<int>(pixels.pitch);
  if (item.lossless) return real_lossless(coefficients, pixels.first, pitch, item.coded);
  if (item.side == 32) return real_dct_32(coefficients, pixels.first, pitch, item.coded);
  AddHybrid* const add = item.side == 4   ? real_hybrid_4
                         : item.side == 8 ? real_hybrid_8
                                          : real_hybrid_16;
  add(static_cast<int>(item.type), coefficients, pixels.first, pitch, item.coded);
}

[[gnu::noinline]] void count_transform(const Transform& item, const std::int32_t* coefficients,
                                       Pixels pixels) {
  const auto add = [&] { add_by_libvpx(item, coefficients, pixels); };
  WorkCounts& counts = hooks.tally->counts;
  FrameWork<Transform>* const frame =
      note(item, item.lossless ? counts.lossless_transforms
                               : counts.transforms[std::countr_zero(item.side) - 2]);
  if (frame == nullptr) return add();
  std::array<std::int16_t, 32 * 32> narrow;
  std::transform(coefficients, coefficients + item.pixels().bytes(), narrow.begin(),
                 [](std::int32_t value) { return static_cast<std::int16_t>(value); });
  const Input input{reinterpret_cast<const std::uint8_t*>(narrow.data()), item.input().row_bytes};
  record(*frame, std::array{Call<Transform>{item, input, pixels}}, add);
}

template <std::uint8_t side, bool lossless = false>
void on_transform(int type, const std::int32_t* coefficients, std::uint8_t* first, int pitch,
                  int coded) {
  const Transform item{side, lossless, static_cast<Transform::Type>(type),
                       static_cast<std::uint16_t>(coded)};
  if (hooks.tally != nullptr) return count_transform(item, coefficients, {first, pitch});
  enter(Part::transforms);
  add_by_libvpx(item, coefficients, {first, pitch});
  enter(Part::other);
}

}  // namespace

#define VKBENCH_HOOK_DCT(name, ...)                                                                \
  AddDct hook_##name VKBENCH_WRAP(#name);                                                          \
  void hook_##name(const std::int32_t* coefficients, std::uint8_t* pixels, int pitch, int coded) { \
    on_transform<__VA_ARGS__>(0, coefficients, pixels, pitch, coded);                              \
  }
#define VKBENCH_HOOK_HYBRID(name, side)                                                         \
  AddHybrid hook_##name VKBENCH_WRAP(#name);                                                    \
  void hook_##name(int type, const std::int32_t* coefficients, std::uint8_t* pixels, int pitch, \
                   int coded) {                                                                 \
    on_transform<side>(type, coefficients, pixels, pitch, coded);                               \
  }
VKBENCH_HOOK_DCT(vp9_iwht4x4_add, 4, true)
VKBENCH_HOOK_DCT(vp9_idct4x4_add, 4)
VKBENCH_HOOK_DCT(vp9_idct8x8_add, 8)
VKBENCH_HOOK_DCT(vp9_idct16x16_add, 16)
VKBENCH_HOOK_DCT(vp9_idct32x32_add, 32)
VKBENCH_HOOK_HYBRID(vp9_iht4x4_add, 4)
VKBENCH_HOOK_HYBRID(vp9_iht8x8_add, 8)
VKBENCH_HOOK_HYBRID(vp9_iht16x16_add, 16)

void replay_by_libvpx(std::span<const Placed<Transform>> items, const std::uint8_t* inputs,
                      std::uint8_t* pixels) {
  const auto* coefficients = reinterpret_cast<const std::int32_t*>(inputs);
  for (const Placed<Transform>& placed : items) {
    const std::size_t earlier_coefficients = placed.input_at / sizeof(std::int16_t);
    add_by_libvpx(placed.item, coefficients + earlier_coefficients, placed.pixels(pixels));
  }
}

}  // namespace vkbench::vp9
