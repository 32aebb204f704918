#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// What vkbench uses of libvpx's insides, which no installed header declares. It is the same from
// version 1.12 to 1.15, in builds with --enable-vp9-highbitdepth.
//
// The linker's --wrap=NAME sends libvpx's own calls of NAME to __wrap_NAME, and gives the original
// as __real_NAME. The list of names is in CMakeLists.txt.
#define VKBENCH_REAL(name) asm("__real_" name)
#define VKBENCH_WRAP(name) asm("__wrap_" name)

namespace vkbench::vp9 {

using AddDct = void(const std::int32_t* coefficients, std::uint8_t* pixels, int pitch, int coded);
using AddHybrid = void(int type, const std::int32_t* coefficients, std::uint8_t* pixels, int pitch,
                       int coded);
AddDct real_lossless VKBENCH_REAL("vp9_iwht4x4_add");
AddDct real_dct_32 VKBENCH_REAL("vp9_idct32x32_add");
AddHybrid real_hybrid_4 VKBENCH_REAL("vp9_iht4x4_add");
AddHybrid real_hybrid_8 VKBENCH_REAL("vp9_iht8x8_add");
AddHybrid real_hybrid_16 VKBENCH_REAL("vp9_iht16x16_add");

using Limit = const std::uint8_t*;  ///< Points to 16 aligned copies of the limit
using FilterEdge = void(std::uint8_t* after_edge, int pitch, Limit edge, Limit inner,
                        Limit variance);
using FilterEdges = void(std::uint8_t* after_edge, int pitch, Limit, Limit, Limit, Limit, Limit,
                         Limit);

using Kernels = const std::int16_t (*)[8];  ///< The taps for each sixteenth
using Convolve = void(const std::uint8_t* block, std::ptrdiff_t block_pitch, std::uint8_t* pixels,
                      std::ptrdiff_t pitch, Kernels kernels, int x, int x_step, int y, int y_step,
                      int width, int height);
extern const std::array<Kernels, 4> filter_kernels asm(
    "vp9_filter_kernels");  ///< By Prediction::Filter

/// How to predict from one reference frame.
struct ScaleFactors {
  static constexpr int unscaled_step = 16;

  std::array<int, 2> scale;
  std::array<int, 2> step;
  std::array<void*, 2> scalers;
  std::array<Convolve*, 8> predict;
  std::array<void*, 8> predict_high_depth;

  static std::size_t slot(bool across, bool down, bool averages) {
    return (across ? 4 : 0) + (down ? 2 : 0) + (averages ? 1 : 0);
  }
};
using SetUpScale = void(ScaleFactors* factors, int other_width, int other_height, int width,
                        int height, int is_high_depth);
SetUpScale real_set_up_scale VKBENCH_REAL("vp9_setup_scale_factors_for_frame");

}  // namespace vkbench::vp9
