// Subgroup operations, each in terms of two: a reduction and a shuffle.

#include <cmath>

#include "interpreter/lower/module.hpp"
#include "vkbench/error.hpp"

namespace vkbench::interpreter {
namespace {

class SubgroupLowering {
 public:
  SubgroupLowering(Module& module, const Instruction& instruction)
      : module_(&module), each_(&instruction), math_(module.math(word)) {}

  Rows lower() {
    switch (each_->opcode) {
      case SpvOpGroupNonUniformElect: return {math_.test(SpvOpIEqual, lane(), first_lane())};
      case SpvOpGroupNonUniformAll: return {reduce(SpvOpLogicalAnd, boolean, 1, row(0))};
      case SpvOpGroupNonUniformAny: return {reduce(SpvOpLogicalOr, boolean, 0, row(0))};
      case SpvOpGroupNonUniformAllEqual: return {all_equal()};
      case SpvOpGroupNonUniformBroadcastFirst: return shuffle(first_lane());
      case SpvOpGroupNonUniformBroadcast:
      case SpvOpGroupNonUniformShuffle: return shuffle(row(1));
      case SpvOpGroupNonUniformShuffleXor: return shuffle(math_(SpvOpBitwiseXor, lane(), row(1)));
      case SpvOpGroupNonUniformShuffleUp: return shuffle(math_(SpvOpISub, lane(), row(1)));
      case SpvOpGroupNonUniformShuffleDown:
        return shuffle(module_->math(long_word)(SpvOpIAdd, lane(), row(1)));
      case SpvOpGroupNonUniformQuadBroadcast:
        return shuffle(math_(SpvOpIAdd, math_(SpvOpBitwiseAnd, lane(), math_[-4]), row(1)));
      case SpvOpGroupNonUniformQuadSwap:
        return shuffle(math_(SpvOpBitwiseXor, lane(), math_(SpvOpIAdd, row(1), math_[1])));
      case SpvOpGroupNonUniformRotateKHR: return rotate();
      case SpvOpGroupNonUniformBallot: return ballot();
      case SpvOpGroupNonUniformInverseBallot:
        return {math_.test(SpvOpINotEqual, count_bits(SpvBuiltInSubgroupEqMask), math_[0])};
      case SpvOpGroupNonUniformBallotBitExtract: return {ballot_bit()};
      case SpvOpGroupNonUniformBallotBitCount: return {ballot_count()};
      case SpvOpGroupNonUniformBallotFindLSB: return {find_bit(GLSLstd450FindILsb)};
      case SpvOpGroupNonUniformBallotFindMSB: return {find_bit(GLSLstd450FindUMsb)};
      default: return arithmetic();
    }
  }

 private:
  std::uint32_t size() const { return module_->builder().code().subgroup_size; }
  std::size_t ballot_words() const { return ceil_div(size(), 32); }
  shader::Scalar operand_type() const { return module_->scalar_of(each_->ids.at(0)); }
  Rows rows(std::size_t operand) { return module_->rows(each_->ids.at(operand)); }
  Row row(std::size_t operand) { return rows(operand).at(0); }
  Row lane() { return module_->built_in(SpvBuiltInSubgroupLocalInvocationId).front(); }
  Row first_lane() { return reduce(GLSLstd450UMin, word, UINT32_MAX, lane()); }

  Row reduce(Opcode opcode, shader::Scalar type, std::uint64_t identity, Row value,
             SpvGroupOperation extent = SpvGroupOperationReduce, std::uint64_t cluster = 0) {
    const ops::Reduce reduction{Arithmetic::find(opcode, type, type).value(), identity, extent,
                                cluster != 0 ? cluster : size()};
    return module_->builder().results_of(reduction, {value}, 1).front();
  }

  Rows shuffle(Row source) {
    Rows values = rows(0);
    for (Row& value : values)
      value = module_->builder()
                  .results_of(ops::Shuffle{bits_of(operand_type())}, {value, source}, 1)
                  .front();
    return values;
  }

  Rows rotate() {
    const std::uint64_t cluster = each_->ids.size() > 2 ? module_->constant(each_->ids[2]) : size();
    const Row within = module_->builder().constant(cluster - 1);
    const Row moved = math_(SpvOpBitwiseXor, lane(), math_(SpvOpIAdd, lane(), row(1)));
    return shuffle(math_(SpvOpBitwiseXor, lane(), math_(SpvOpBitwiseAnd, moved, within)));
  }

  Row all_equal() {
    const Math math = module_->math(operand_type());
    const Rows own = rows(0);
    const Rows first = shuffle(first_lane());
    Row is_same = math_[1];
    for (std::size_t at = 0; at < own.size(); ++at)
      is_same =
          math_(SpvOpLogicalAnd, is_same,
                math.test(math.type.is_real() ? SpvOpFOrdEqual : SpvOpIEqual, own[at], first[at]));
    return reduce(SpvOpLogicalAnd, boolean, 1, is_same);
  }

  Rows ballot() {
    const Rows own_bit = module_->built_in(SpvBuiltInSubgroupEqMask);
    Rows words(4, math_[0]);
    for (std::size_t at = 0; at < ballot_words(); ++at)
      words[at] =
          reduce(SpvOpBitwiseOr, word, 0, math_(SpvOpSelect, row(0), own_bit[at], math_[0]));
    return module_->ballots().emplace_back(words);
  }

  /// The words of the ballot operand, less the bits that no lane has.
  Rows ballot_operand() {
    Rows words = rows(0);
    words.resize(ballot_words());
    if (size() < 32)
      words[0] = math_(SpvOpBitwiseAnd, words[0], module_->builder().constant(low_bits(size())));
    return words;
  }

  Row count_bits(std::optional<SpvBuiltIn> mask) {
    const Rows words = ballot_operand();
    Row count = math_[0];
    for (std::size_t at = 0; at < words.size(); ++at) {
      const Row kept =
          mask ? math_(SpvOpBitwiseAnd, words[at], module_->built_in(*mask)[at]) : words[at];
      count = math_(SpvOpIAdd, count, math_(SpvOpBitCount, kept));
    }
    return count;
  }

  Row ballot_count() {
    if (each_->operands[1] == SpvGroupOperationReduce) return count_bits(std::nullopt);
    return count_bits(each_->operands[1] == SpvGroupOperationInclusiveScan
                          ? SpvBuiltInSubgroupLeMask
                          : SpvBuiltInSubgroupLtMask);
  }

  Row ballot_bit() {
    const Rows words = ballot_operand();
    Row chosen = words[0];
    for (std::size_t at = 1; at < words.size(); ++at)
      chosen = math_(SpvOpSelect,
                     math_.test(SpvOpULessThan, row(1), module_->builder().constant(32 * at)),
                     chosen, words[at]);
    const Row bit =
        module_->builder().apply(SpvOpBitFieldUExtract, word, boolean,
                                 {chosen, math_(SpvOpBitwiseAnd, row(1), math_[31]), math_[1]});
    return module_->math(boolean)(Helper::ballot_bit, bit,
                                  math_.test(SpvOpULessThan, row(1), math_[size()]));
  }

  Row find_bit(GLSLstd450 search) {
    const Rows words = ballot_operand();
    Row found = math_[-1];
    for (std::size_t step = 0; step < words.size(); ++step) {
      const std::size_t at = search == GLSLstd450FindUMsb ? step : words.size() - 1 - step;
      const Row here =
          math_(SpvOpIAdd, math_(search, words[at]), module_->builder().constant(32 * at));
      found = math_(SpvOpSelect, math_.test(SpvOpINotEqual, words[at], math_[0]), here, found);
    }
    return math_(Helper::ballot_bit, found, math_.test(SpvOpINotEqual, found, math_[-1]));
  }

  std::pair<Opcode, std::uint64_t> operation_and_identity(shader::Scalar type) const {
    const std::uint64_t ones = low_bits(bits_of(type));
    const auto real = [&](double value) { return Real::nearest(value, type.format).bits; };
    switch (each_->opcode) {
      case SpvOpGroupNonUniformIAdd: return {SpvOpIAdd, 0};
      case SpvOpGroupNonUniformFAdd: return {SpvOpFAdd, 0};
      case SpvOpGroupNonUniformIMul: return {SpvOpIMul, 1};
      case SpvOpGroupNonUniformFMul: return {SpvOpFMul, real(1)};
      case SpvOpGroupNonUniformSMin: return {GLSLstd450SMin, ones / 2};
      case SpvOpGroupNonUniformUMin: return {GLSLstd450UMin, ones};
      case SpvOpGroupNonUniformFMin: return {GLSLstd450FMin, real(HUGE_VAL)};
      case SpvOpGroupNonUniformSMax: return {GLSLstd450SMax, ones / 2 + 1};
      case SpvOpGroupNonUniformUMax: return {GLSLstd450UMax, 0};
      case SpvOpGroupNonUniformFMax: return {GLSLstd450FMax, real(-HUGE_VAL)};
      case SpvOpGroupNonUniformBitwiseAnd:
      case SpvOpGroupNonUniformLogicalAnd: return {SpvOpBitwiseAnd, ones};
      case SpvOpGroupNonUniformBitwiseOr:
      case SpvOpGroupNonUniformLogicalOr: return {SpvOpBitwiseOr, 0};
      default: return {SpvOpBitwiseXor, 0};
    }
  }

  Rows arithmetic() {
    if (each_->operands[1] > SpvGroupOperationClusteredReduce)
      throw Unsupported("partitioned subgroup operations");
    const auto extent = static_cast<SpvGroupOperation>(each_->operands[1]);
    const std::uint64_t cluster =
        extent == SpvGroupOperationClusteredReduce ? module_->constant(each_->ids.at(1)) : 0;
    const auto [opcode, identity] = operation_and_identity(operand_type());
    Rows values = rows(0);
    for (Row& value : values)
      value = reduce(opcode, operand_type(), identity, value, extent, cluster);
    return values;
  }

  Module* module_;
  const Instruction* each_;
  Math math_;
};

}  // namespace

bool lower_subgroup(Module& module, const Instruction& instruction) {
  if ((instruction.opcode < SpvOpGroupNonUniformElect ||
       instruction.opcode > SpvOpGroupNonUniformQuadSwap) &&
      instruction.opcode != SpvOpGroupNonUniformRotateKHR)
    return false;
  module.note_subgroup_use(instruction.opcode != SpvOpGroupNonUniformElect);
  module.define(instruction, SubgroupLowering(module, instruction).lower());
  return true;
}

}  // namespace vkbench::interpreter
