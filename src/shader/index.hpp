#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "shader/words.hpp"

namespace vkbench::shader {

struct Instruction {
  std::uint32_t opcode = 0;
  std::uint32_t type = 0;  ///< The ids of the type and the result are 0 if it has none
  std::uint32_t result = 0;
  Operands operands{};               ///< The words after the type and the result
  std::vector<std::uint32_t> ids{};  ///< The operands that are ids
};

/// A valid module, for looking things up by id.
class Index {
 public:
  static constexpr std::uint32_t whole = UINT32_MAX;  ///< In place of a member's number

  /// `words` must outlive this.
  explicit Index(const Words& words);

  std::span<const Instruction> instructions() const { return instructions_; }
  const Instruction& operator[](std::uint32_t id) const { return instructions_[places_.at(id)]; }
  /// A function's instructions, from its OpFunction to its OpFunctionEnd.
  std::span<const Instruction> function(std::uint32_t id) const;

  /// The names of an id or of its member that are not empty, in the module's order.
  std::vector<std::string> names(std::uint32_t id, std::uint32_t member = whole) const;
  /// A decoration's first operand, or 0 if it has none. Empty if the decoration is absent.
  std::optional<std::uint32_t> decoration(std::uint32_t id, SpvDecoration which,
                                          std::uint32_t member = whole) const;
  /// True if a variable has the decoration, or else every member of its structure does.
  bool all_decorated(std::uint32_t variable, std::uint32_t type, SpvDecoration which) const;

 private:
  using Target = std::pair<std::uint32_t, std::uint32_t>;  ///< An id and a member

  void note(const Instruction& instruction);

  std::vector<Instruction> instructions_;
  std::map<std::uint32_t, std::size_t> places_;
  std::map<Target, std::vector<std::string>> names_;
  std::map<Target, std::map<std::uint32_t, std::uint32_t>> decorations_;
};

}  // namespace vkbench::shader
