#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <map>
#include <set>

#include "shader/hlsl/mend.hpp"

namespace vkbench::shader::hlsl {
namespace {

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

    // glslang makes a variable for each call of WaveGetLaneIndex or WaveGetLaneCount, and Vulkan
    // allows one for each built-in.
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

/// Copies a module an instruction at a time, and replaces those whose meaning is not HLSL's.
class Rewriter {
 public:
  explicit Rewriter(const Words& words) : words_(words.begin(), words.begin() + header_words) {}

  void copy(std::uint32_t opcode, Operands operands) {
    note_type(opcode, operands);
    Words changed(operands.begin(), operands.end());
    // A remainder has the sign of the dividend, and not of the divisor.
    if (opcode == SpvOpFMod) opcode = SpvOpFRem;
    if (opcode == SpvOpSMod) return add_remainder(operands);
    if (opcode == SpvOpExtInst && operands[3] == GLSLstd450SAbs && unsigned_.contains(operands[0]))
      return add(SpvOpCopyObject, {operands[0], operands[1], operands[4]});
    if (opcode == SpvOpExtInst) changed[3] = ignoring_nan(operands[3]);
    // A static variable starts as zero.
    if (opcode == SpvOpVariable && operands[2] == SpvStorageClassPrivate && operands.size() == 3 &&
        numeric_.contains(pointees_[operands[0]])) {
      changed.push_back(new_id());
      add(SpvOpConstantNull, {pointees_[operands[0]], changed.back()});
    }
    add(opcode, changed);
  }

  Words words() && { return std::move(words_); }

 private:
  void note_type(std::uint32_t opcode, Operands operands) {
    const auto is_numeric = [this](std::uint32_t type) { return numeric_.contains(type); };
    if (opcode == SpvOpTypePointer) pointees_[operands[0]] = operands[2];
    if ((opcode == SpvOpTypeInt && operands[2] == 0) ||
        (opcode == SpvOpTypeVector && unsigned_.contains(operands[1])))
      unsigned_.insert(operands[0]);
    if ((opcode >= SpvOpTypeBool && opcode <= SpvOpTypeMatrix) ||
        (opcode == SpvOpTypeArray && is_numeric(operands[1])) ||
        (opcode == SpvOpTypeStruct && std::ranges::all_of(operands.subspan(1), is_numeric)))
      numeric_.insert(operands[0]);
  }

  /// In HLSL, min, max, clamp and saturate of a number and a NaN give the number.
  static std::uint32_t ignoring_nan(std::uint32_t function) {
    if (function == GLSLstd450FMin) return GLSLstd450NMin;
    if (function == GLSLstd450FMax) return GLSLstd450NMax;
    return function == GLSLstd450FClamp ? std::uint32_t{GLSLstd450NClamp} : function;
  }

  /// Adds a remainder as a - a / b * b, since Vulkan leaves OpSRem undefined for negative operands.
  void add_remainder(Operands operands) {
    const std::uint32_t type = operands[0];
    const std::uint32_t quotient = new_id();
    const std::uint32_t product = new_id();
    add(SpvOpSDiv, {type, quotient, operands[2], operands[3]});
    add(SpvOpIMul, {type, product, quotient, operands[3]});
    add(SpvOpISub, {type, operands[1], operands[2], product});
  }

  void add(std::uint32_t opcode, const Words& operands) {
    words_.push_back(static_cast<std::uint32_t>(operands.size() + 1) << SpvWordCountShift | opcode);
    words_.insert(words_.end(), operands.begin(), operands.end());
  }
  std::uint32_t new_id() { return words_[3]++; }  // That word of the header bounds the ids

  Words words_;
  std::map<std::uint32_t, std::uint32_t> pointees_;
  std::set<std::uint32_t> unsigned_;
  std::set<std::uint32_t> numeric_;  ///< Types that hold no texture, sampler or buffer
};

}  // namespace

Words mend_code(Words words) {
  words = with_wave_intrinsics_mended(std::move(words));
  Rewriter rewriter(words);
  for_each_instruction(words, [&](auto... instruction) { rewriter.copy(instruction...); });
  return std::move(rewriter).words();
}

}  // namespace vkbench::shader::hlsl
