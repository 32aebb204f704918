#pragma once

#include <map>
#include <vector>

#include "shader/index.hpp"

namespace vkbench::interpreter {

/// A function's reachable blocks, and what they show of its variables.
class FlowGraph {
 public:
  struct Block {
    std::uint32_t label;
    std::span<const shader::Instruction> instructions;  ///< From after the label to the terminator
    std::vector<std::uint32_t> successors{};
  };

  struct VariableUse {
    bool starts_set = false;       ///< All of it is written before any other use
    std::uint32_t only_value = 0;  ///< The id of what is written then, if it is never written again
  };

  explicit FlowGraph(std::span<const shader::Instruction> function);

  /// In structured order: a construct's blocks, then a loop's continue target, then the merge.
  const std::vector<Block>& blocks() const { return blocks_; }
  const Block& block(std::uint32_t label) const { return blocks_[positions_.at(label)]; }
  VariableUse use_of(std::uint32_t variable) const;

 private:
  struct Uses : VariableUse {
    std::optional<std::size_t> first_block{};
  };

  void find_dominators();
  bool dominates(std::size_t block, std::size_t other) const;
  void find_uses();
  void note_use(const shader::Instruction& instruction, std::uint32_t pointer, std::size_t block);

  std::vector<Block> blocks_;
  std::map<std::uint32_t, std::size_t> positions_;  ///< By label
  std::vector<std::size_t> dominators_;
  std::map<std::uint32_t, std::uint32_t> variables_;  ///< What each pointer points into
  std::map<std::uint32_t, Uses> uses_;
};

}  // namespace vkbench::interpreter
