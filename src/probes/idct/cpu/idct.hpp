#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace vkbench::cpu {

/// The reference for VP9's 8x8 inverse DCT and add, as docs/reference/probes.md defines it.
/// `coefficients` has 64 for each block in raster order, and `pixels` is a tightly packed plane,
/// updated in place.
void idct_add_scalar(std::span<const std::int16_t> coefficients, std::span<std::uint8_t> pixels,
                     std::size_t width);

/// Gives the reference's pixels, for any coefficients, on the CPU's vector unit.
void idct_add_vector(std::span<const std::int16_t> coefficients, std::span<std::uint8_t> pixels,
                     std::size_t width, std::uint32_t threads);

}  // namespace vkbench::cpu
