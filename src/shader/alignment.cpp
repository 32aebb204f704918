#include "shader/alignment.hpp"

#include <algorithm>
#include <map>

#include "shader/index.hpp"

namespace vkbench::shader {

Words with_scalars_aligned(const Words& words) {
  Words aligned = words;
  std::map<std::uint32_t, std::uint32_t> largest_scalar;  // In bytes, of each type and value
  const auto align = [&](Operands memory_operands, std::uint32_t id) {
    if (memory_operands.size() < 2 || (memory_operands[0] & SpvMemoryAccessAlignedMask) == 0)
      return;
    aligned[&memory_operands[1] - words.data()] = std::max(memory_operands[1], largest_scalar[id]);
  };
  const Index index(words);
  for (const Instruction& each : index.instructions()) {
    std::uint32_t& largest = largest_scalar[each.result];
    switch (each.opcode) {
      case SpvOpTypeInt:
      case SpvOpTypeFloat: largest = each.operands[0] / 8; break;
      case SpvOpTypeForwardPointer: largest_scalar[each.operands[0]] = 8; break;
      case SpvOpTypePointer: largest = 8; break;
      case SpvOpTypeVector:
      case SpvOpTypeMatrix:
      case SpvOpTypeArray: largest = largest_scalar[each.operands[0]]; break;
      case SpvOpTypeStruct:
        for (const std::uint32_t member : each.operands)
          largest = std::max(largest, largest_scalar[member]);
        break;
      case SpvOpStore: align(each.operands.subspan(2), each.operands[1]); break;
      case SpvOpLoad: align(each.operands.subspan(1), each.type); [[fallthrough]];
      default: largest = largest_scalar[each.type];
    }
  }
  return aligned;
}

}  // namespace vkbench::shader
