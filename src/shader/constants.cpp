#include "shader/constants.hpp"

#include "shader/words.hpp"

namespace vkbench::shader {

void ConstantFolder::read(std::uint32_t opcode, std::span<const std::uint32_t> operands) {
  // Decorations come first, so a given value is there before the default that it replaces.
  switch (opcode) {
    case SpvOpDecorate:
      if (operands[1] == SpvDecorationSpecId && specialisation_->contains(operands[2]))
        values_[operands[0]] = specialisation_->at(operands[2]);
      break;
    case SpvOpConstant:
    case SpvOpSpecConstant: values_.try_emplace(operands[1], operands[2]); break;
    case SpvOpSpecConstantTrue: values_.try_emplace(operands[1], 1); break;
    case SpvOpSpecConstantFalse: values_.try_emplace(operands[1], 0); break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: members_[operands[1]] = operands.subspan(2); break;
    case SpvOpSpecConstantOp:
      if (const auto folded = fold(operands[2], operands.subspan(3)))
        values_[operands[1]] = *folded;
      break;
    default: break;
  }
}

std::optional<std::uint32_t> ConstantFolder::value(std::uint32_t id) const {
  return values_.contains(id) ? std::optional(values_.at(id)) : std::nullopt;
}

std::span<const std::uint32_t> ConstantFolder::members(std::uint32_t id) const {
  return members_.contains(id) ? members_.at(id) : std::span<const std::uint32_t>();
}

std::optional<std::uint32_t> ConstantFolder::fold(std::uint32_t opcode,
                                                  std::span<const std::uint32_t> arguments) const {
  if (arguments.size() < 2) return std::nullopt;
  if (opcode == SpvOpCompositeExtract) {
    const std::span<const std::uint32_t> parts = members(arguments[0]);
    return arguments[1] < parts.size() ? value(parts[arguments[1]]) : std::nullopt;
  }
  const std::optional<std::uint32_t> left = value(arguments[0]);
  if (left && opcode == SpvOpSelect) return value(arguments[*left != 0 ? 1 : 2]);
  const std::optional<std::uint32_t> right = value(arguments[1]);
  if (!left || !right) return std::nullopt;
  switch (opcode) {
    case SpvOpIAdd: return *left + *right;
    case SpvOpISub: return *left - *right;
    case SpvOpIMul: return *left * *right;
    case SpvOpUDiv: return *right == 0 ? std::nullopt : std::optional(*left / *right);
    case SpvOpIEqual: return *left == *right;
    case SpvOpINotEqual: return *left != *right;
    case SpvOpULessThan: return *left < *right;
    case SpvOpULessThanEqual: return *left <= *right;
    case SpvOpUGreaterThan: return *left > *right;
    case SpvOpUGreaterThanEqual: return *left >= *right;
    default: return std::nullopt;
  }
}

}  // namespace vkbench::shader
