#include "shader/index.hpp"

#include <algorithm>
#include <spirv-tools/libspirv.hpp>

#include "vkbench/error.hpp"

namespace vkbench::shader {

Index::Index(const Words& words) {
  struct Reading {
    Index* index;
    Operands rest;
  } reading{this, std::span(words).subspan(header_words)};
  const auto add = [](void* state, const spv_parsed_instruction_t* parsed) {
    auto& [index, rest] = *static_cast<Reading*>(state);
    const std::size_t skipped = 1 + (parsed->type_id != 0) + (parsed->result_id != 0);
    Instruction instruction{parsed->opcode, parsed->type_id, parsed->result_id,
                            rest.first(parsed->num_words).subspan(skipped)};
    for (const spv_parsed_operand_t& operand : std::span(parsed->operands, parsed->num_operands))
      if (operand.type == SPV_OPERAND_TYPE_ID) instruction.ids.push_back(rest[operand.offset]);
    rest = rest.subspan(parsed->num_words);
    index->note(instruction);
    index->instructions_.push_back(std::move(instruction));
    return SPV_SUCCESS;
  };
  const spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
  if (spvBinaryParse(context.CContext(), &reading, words.data(), words.size(), nullptr, add,
                     nullptr) != SPV_SUCCESS)
    throw UsageError("SPIRV-Tools cannot read it; compile it again");
}

void Index::note(const Instruction& instruction) {
  if (instruction.result != 0) places_[instruction.result] = instructions_.size();
  const Operands operands = instruction.operands;
  const auto name = [&](Target target, Operands text) {
    if (!text_of(text).empty()) names_[target].emplace_back(text_of(text));
  };
  const auto decorate = [&](Target target, Operands how) {
    decorations_[target][how[0]] = how.size() > 1 ? how[1] : 0;
  };
  const auto join_group = [&](Target target) {
    for (const auto& [which, value] : decorations_[{operands[0], whole}])
      decorations_[target][which] = value;
  };
  switch (instruction.opcode) {
    case SpvOpName: return name({operands[0], whole}, operands.subspan(1));
    case SpvOpMemberName: return name({operands[0], operands[1]}, operands.subspan(2));
    case SpvOpDecorate: return decorate({operands[0], whole}, operands.subspan(1));
    case SpvOpMemberDecorate: return decorate({operands[0], operands[1]}, operands.subspan(2));
    case SpvOpGroupDecorate:
      for (const std::uint32_t id : operands.subspan(1)) join_group({id, whole});
      return;
    case SpvOpGroupMemberDecorate:
      for (std::size_t at = 1; at + 1 < operands.size(); at += 2)
        join_group({operands[at], operands[at + 1]});
      return;
    default: return;
  }
}

std::span<const Instruction> Index::function(std::uint32_t id) const {
  const auto rest = instructions().subspan(places_.at(id));
  return {rest.begin(), std::ranges::find(rest, SpvOpFunctionEnd, &Instruction::opcode)};
}

std::vector<std::string> Index::names(std::uint32_t id, std::uint32_t member) const {
  const auto found = names_.find({id, member});
  return found != names_.end() ? found->second : std::vector<std::string>{};
}

std::optional<std::uint32_t> Index::decoration(std::uint32_t id, SpvDecoration which,
                                               std::uint32_t member) const {
  const auto found = decorations_.find({id, member});
  if (found == decorations_.end() || !found->second.contains(which)) return std::nullopt;
  return found->second.at(which);
}

bool Index::all_decorated(std::uint32_t variable, std::uint32_t type, SpvDecoration which) const {
  if (decoration(variable, which)) return true;
  if ((*this)[type].opcode != SpvOpTypeStruct) return false;
  for (std::uint32_t member = 0; member < (*this)[type].operands.size(); ++member)
    if (!decoration(type, which, member)) return false;
  return true;
}

}  // namespace vkbench::shader
