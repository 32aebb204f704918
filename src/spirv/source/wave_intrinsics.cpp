#include "spirv/source/wave_intrinsics.hpp"

#include <map>

namespace vkbench::spirv {

Words with_wave_intrinsics_mended(Words words) {
  std::map<std::uint32_t, std::uint32_t> first_for_built_in;
  std::map<std::uint32_t, std::uint32_t> first_for_variable;
  for_each_instruction(words, [&](std::uint32_t opcode, Operands read_only) {
    const auto operands =
        std::span(words).subspan(read_only.data() - words.data(), read_only.size());
    // WavePrefixSum and its like leave out a lane's own value, and glslang counts it in.
    const bool scans = opcode == SpvOpGroupNonUniformBallotBitCount ||
                       (opcode >= SpvOpGroupNonUniformIAdd && opcode <= SpvOpGroupNonUniformFMul);
    if (scans && operands[3] == SpvGroupOperationInclusiveScan)
      operands[3] = SpvGroupOperationExclusiveScan;

    // It makes a variable for each call of WaveGetLaneIndex or WaveGetLaneCount, and Vulkan allows
    // one for each built-in.
    if (opcode == SpvOpDecorate && operands[1] == SpvDecorationBuiltIn &&
        (operands[2] == SpvBuiltInSubgroupLocalInvocationId ||
         operands[2] == SpvBuiltInSubgroupSize))
      first_for_variable[operands[0]] =
          first_for_built_in.try_emplace(operands[2], operands[0]).first->second;
    if (opcode == SpvOpLoad && first_for_variable.contains(operands[2]))
      operands[2] = first_for_variable.at(operands[2]);
  });
  return words;
}

}  // namespace vkbench::spirv
