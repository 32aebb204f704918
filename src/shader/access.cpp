#include <set>

#include "shader/data_flow.hpp"

namespace vkbench::shader {
namespace {

/// What an instruction does with its first operand, a pointer or an image.
enum class Effect : std::uint8_t { passes_on, none, reads, writes, unknown };

Effect effect_of(const Instruction& instruction, const Index& index) {
  switch (instruction.opcode) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCopyObject:
    case SpvOpImageTexelPointer: return Effect::passes_on;
    case SpvOpLoad:
      return index[instruction.type].opcode == SpvOpTypeImage ? Effect::passes_on : Effect::reads;
    case SpvOpArrayLength:
    case SpvOpImageQuerySize: return Effect::none;
    case SpvOpImageRead:
    case newer::op_matrix_load: return Effect::reads;
    case SpvOpStore:
    case SpvOpImageWrite:
    case newer::op_matrix_store: return Effect::writes;
    default: return Effect::unknown;
  }
}

class AccessFinder {
 public:
  explicit AccessFinder(const Index& index) : index_(&index) {
    for (const Instruction& each : index.instructions())
      if (each.opcode == SpvOpVariable && each.operands[0] != SpvStorageClassFunction)
        variable_behind_[each.result] = each.result;
  }

  std::map<std::uint32_t, Access> from(std::uint32_t entry) && {
    std::set<std::uint32_t> seen{entry};
    for (std::vector<std::uint32_t> waiting{entry}; !waiting.empty();) {
      const std::uint32_t function = waiting.back();
      waiting.pop_back();
      for (const Instruction& instruction : index_->function(function)) {
        if (instruction.opcode == SpvOpFunctionCall && seen.insert(instruction.ids[0]).second)
          waiting.push_back(instruction.ids[0]);
        for (std::size_t place = 0; place < instruction.ids.size(); ++place)
          if (variable_behind_.contains(instruction.ids[place])) note(instruction, place);
      }
    }
    return std::move(accesses_);
  }

 private:
  void note(const Instruction& instruction, std::size_t place) {
    const std::uint32_t variable = variable_behind_.at(instruction.ids[place]);
    const Effect effect = place == 0 ? effect_of(instruction, *index_) : Effect::unknown;
    Access& access = accesses_[variable];
    access.reads |= effect == Effect::reads || effect == Effect::unknown;
    access.writes |= effect == Effect::writes || effect == Effect::unknown;
    if (effect != Effect::passes_on) return;
    variable_behind_[instruction.result] = variable;
    if (instruction.ids[0] == variable && instruction.ids.size() > 1)
      access.indexes_dynamically |= (*index_)[instruction.ids[1]].opcode != SpvOpConstant;
  }

  const Index* index_;
  std::map<std::uint32_t, std::uint32_t> variable_behind_;  ///< By id of pointer or image
  std::map<std::uint32_t, Access> accesses_;
};

}  // namespace

std::map<std::uint32_t, Access> find_accesses(const Index& index, std::uint32_t function) {
  return AccessFinder(index).from(function);
}

std::set<std::uint64_t> compared_push_constants(const Index& index) {
  std::map<std::uint32_t, std::uint64_t> offsets;  // By the id of a pointer, a value or a copy
  std::set<std::uint64_t> compared;
  const auto pass_on = [&](std::uint32_t from, std::uint32_t to) {
    if (offsets.contains(from)) offsets[to] = offsets.at(from);
  };
  for (const Instruction& each : index.instructions()) {
    if (each.opcode == SpvOpAccessChain && each.ids.size() > 1 &&
        index[each.ids[0]].opcode == SpvOpVariable &&
        index[each.ids[0]].operands[0] == SpvStorageClassPushConstant)
      offsets[each.result] = index
                                 .decoration(index[index[each.ids[0]].type].operands[1],
                                             SpvDecorationOffset, index[each.ids[1]].operands[0])
                                 .value_or(0);
    if (each.opcode == SpvOpLoad || each.opcode == SpvOpBitcast ||
        each.opcode == SpvOpCompositeExtract)
      pass_on(each.ids[0], each.result);
    if (each.opcode == SpvOpStore) pass_on(each.ids[1], each.ids[0]);
    if (each.opcode < SpvOpUGreaterThan || each.opcode > SpvOpSLessThanEqual) continue;
    for (const std::uint32_t id : each.ids)
      if (offsets.contains(id)) compared.insert(offsets.at(id));
  }
  return compared;
}

}  // namespace vkbench::shader
