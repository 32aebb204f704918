#pragma once

#include <spirv/unified1/spirv.h>

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace vkbench::shader {

using Words = std::vector<std::uint32_t>;
using Operands = std::span<const std::uint32_t>;

inline constexpr std::size_t header_words = 5;

/// Numbers copied from the SPIR-V specification, since Debian 12's headers predate them.
namespace newer {
inline constexpr auto capability_bfloat16 = static_cast<SpvCapability>(5116);
inline constexpr auto capability_bfloat16_dot = static_cast<SpvCapability>(5117);
inline constexpr auto capability_bfloat16_matrix = static_cast<SpvCapability>(5118);
inline constexpr auto capability_matrix = static_cast<SpvCapability>(6022);
inline constexpr auto capability_float8 = static_cast<SpvCapability>(4212);
inline constexpr auto capability_float8_matrix = static_cast<SpvCapability>(4213);
inline constexpr auto capability_quad_control = static_cast<SpvCapability>(5087);
inline constexpr auto capability_vector = static_cast<SpvCapability>(5394);
inline constexpr auto capability_half_vector_atomics = static_cast<SpvCapability>(5404);
inline constexpr auto capability_raw_access_chains = static_cast<SpvCapability>(5414);
inline constexpr auto capability_long_vector = static_cast<SpvCapability>(5425);
inline constexpr auto capability_64_bit_indexing = static_cast<SpvCapability>(5426);
inline constexpr auto capability_matrix_reductions = static_cast<SpvCapability>(5430);
inline constexpr auto capability_matrix_conversions = static_cast<SpvCapability>(5431);
inline constexpr auto capability_matrix_per_element = static_cast<SpvCapability>(5432);
inline constexpr auto capability_matrix_tensors = static_cast<SpvCapability>(5433);
inline constexpr auto capability_matrix_block_loads = static_cast<SpvCapability>(5434);
inline constexpr auto capability_vector_training = static_cast<SpvCapability>(5435);
inline constexpr auto capability_tensors = static_cast<SpvCapability>(5439);
inline constexpr auto capability_replicated_composites = static_cast<SpvCapability>(6024);
inline constexpr auto capability_float_controls2 = static_cast<SpvCapability>(6029);
inline constexpr auto capability_fma = static_cast<SpvCapability>(6030);
inline constexpr std::uint32_t op_fma = 4427;
inline constexpr std::uint32_t op_forward_ext_inst = 4433;
inline constexpr std::uint32_t op_type_matrix = 4456;
inline constexpr std::uint32_t op_matrix_load = 4457;
inline constexpr std::uint32_t op_matrix_store = 4458;
inline constexpr std::uint32_t op_matrix_multiply_add = 4459;
inline constexpr std::uint32_t encoding_bfloat16 = 0;
}  // namespace newer

/// Calls `visit(opcode, operands)` for each instruction, up to the first whose length is wrong.
template <class Visit>
void for_each_instruction(std::span<const std::uint32_t> words, const Visit& visit) {
  for (auto rest = words.subspan(std::min(header_words, words.size())); !rest.empty();) {
    const std::size_t length = rest[0] >> SpvWordCountShift;
    if (length == 0 || length > rest.size()) return;
    visit(rest[0] & SpvOpCodeMask, rest.subspan(1, length - 1));
    rest = rest.subspan(length);
  }
}

/// The module less each instruction for which `is_unwanted(opcode, operands)`. Whatever follows one
/// whose length is wrong stays.
template <class Test>
Words without_instructions(const Words& words, const Test& is_unwanted) {
  auto next = words.begin() + header_words;
  Words kept(words.begin(), next);
  for_each_instruction(words, [&](std::uint32_t opcode, Operands operands) {
    const auto first = std::exchange(next, next + 1 + std::ssize(operands));
    if (!is_unwanted(opcode, operands)) kept.insert(kept.end(), first, next);
  });
  kept.insert(kept.end(), next, words.end());
  return kept;
}

/// The string that `operands` start with.
inline std::string_view text_of(Operands operands) {
  const auto* text = reinterpret_cast<const char*>(operands.data());
  return {text, strnlen(text, operands.size_bytes())};
}

}  // namespace vkbench::shader
