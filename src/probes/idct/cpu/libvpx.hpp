#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

// libvpx's own 8x8 inverse DCT and add, where its static library was found at build time.
namespace vkbench::cpu {

struct Libvpx {
  using AddBlock = void (*)(const std::int32_t* coefficients, std::uint8_t* pixels, int stride);

  std::string_view instruction_set;
  AddBlock add_block;
  std::int32_t highest_exact;  ///< The highest transform output that it rounds correctly

  /// True if the block is conformant, and within `highest_exact`.
  bool is_exact_on(std::span<const std::int16_t, 64> block) const;
  /// Does what idct_add_scalar does. `coefficients` must start on a 16-byte boundary.
  void add(std::span<const std::int32_t> coefficients, std::span<std::uint8_t> pixels,
           std::size_t width) const;
  /// No header declares these functions, and some builds of libvpx give them 16-bit coefficients.
  bool takes_32_bit_coefficients() const;
};

std::optional<Libvpx> libvpx_c();
std::optional<Libvpx> libvpx_vector();  ///< SSE2 or NEON

}  // namespace vkbench::cpu
