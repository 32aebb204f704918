#include "interpreter/lower/flow_graph.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace vkbench::interpreter {
namespace {

using shader::Instruction;
using Labels = std::vector<std::uint32_t>;

bool ends_block(std::uint32_t opcode) {
  return opcode >= SpvOpBranch && opcode <= SpvOpUnreachable;
}

std::vector<FlowGraph::Block> blocks_in(std::span<const Instruction> function) {
  std::vector<FlowGraph::Block> blocks;
  for (auto at = function.begin(); at != function.end(); ++at) {
    if (at->opcode == SpvOpLabel) blocks.push_back({at->result, {at + 1, function.end()}});
    if (blocks.empty() || !ends_block(at->opcode)) continue;
    FlowGraph::Block& block = blocks.back();
    block.instructions = {block.instructions.begin(), at + 1};
    if (at->opcode <= SpvOpSwitch)
      block.successors.assign(at->ids.begin() + (at->opcode == SpvOpBranch ? 0 : 1), at->ids.end());
  }
  return blocks;
}

/// What is visited first ends up last: the merge block, then the continue target, then the rest.
Labels structured_successors(const FlowGraph::Block& block) {
  Labels labels;
  for (const Instruction& each : block.instructions)
    if (each.opcode == SpvOpLoopMerge || each.opcode == SpvOpSelectionMerge) labels = each.ids;
  labels.insert(labels.end(), block.successors.rbegin(), block.successors.rend());
  return labels;
}

template <class Successors>
Labels postorder(std::uint32_t entry, const Successors& successors_of) {
  struct Visit {
    std::uint32_t label;
    Labels successors;
    std::size_t next = 0;
  };
  Labels order;
  std::set<std::uint32_t> seen{entry};
  for (std::vector<Visit> stack{{entry, successors_of(entry)}}; !stack.empty();) {
    if (Visit& top = stack.back(); top.next == top.successors.size()) {
      order.push_back(top.label);
      stack.pop_back();
    } else if (const std::uint32_t label = top.successors[top.next++]; seen.insert(label).second) {
      stack.push_back({label, successors_of(label)});
    }
  }
  return order;
}

bool is_access_chain(const Instruction& each) {
  return each.opcode == SpvOpAccessChain || each.opcode == SpvOpInBoundsAccessChain;
}

}  // namespace

FlowGraph::FlowGraph(std::span<const Instruction> function) {
  const std::vector<Block> written = blocks_in(function);
  std::map<std::uint32_t, const Block*> all;
  for (const Block& block : written) all[block.label] = &block;
  const std::uint32_t entry = written.at(0).label;
  Labels reachable = postorder(entry, [&](auto label) { return all.at(label)->successors; });
  std::ranges::sort(reachable);
  const Labels order =
      postorder(entry, [&](auto label) { return structured_successors(*all.at(label)); });
  for (const std::uint32_t label : std::views::reverse(order)) {
    if (!std::ranges::binary_search(reachable, label)) continue;
    positions_[label] = blocks_.size();
    blocks_.push_back(*all.at(label));
  }
  find_dominators();
  find_uses();
}

/// One pass is enough, since every edge goes forward but those back to a loop's header.
void FlowGraph::find_dominators() {
  dominators_.assign(blocks_.size(), 0);
  std::vector<bool> is_reached(blocks_.size());
  for (std::size_t from = 0; from < blocks_.size(); ++from) {
    for (const std::uint32_t label : blocks_[from].successors) {
      const std::size_t to = positions_.at(label);
      if (to <= from) continue;
      std::size_t common = from;
      for (std::size_t other = is_reached[to] ? dominators_[to] : from; common != other;) {
        std::size_t& later = common > other ? common : other;
        later = dominators_[later];
      }
      dominators_[to] = common;
      is_reached[to] = true;
    }
  }
}

bool FlowGraph::dominates(std::size_t block, std::size_t other) const {
  if (block == 0) return true;
  while (other > block) other = dominators_[other];
  return other == block;
}

void FlowGraph::find_uses() {
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    for (const Instruction& each : blocks_[block].instructions) {
      if (each.opcode == SpvOpVariable) variables_[each.result] = each.result;
      if (each.opcode == SpvOpVariable && !each.ids.empty())
        uses_[each.result] = {{true, each.ids[0]}, block};
      for (const std::uint32_t id : each.ids)
        if (variables_.contains(id)) note_use(each, id, block);
    }
  }
}

void FlowGraph::note_use(const Instruction& instruction, std::uint32_t pointer, std::size_t block) {
  const std::uint32_t variable = variables_.at(pointer);
  if (is_access_chain(instruction)) {
    variables_[instruction.result] = variable;
    return;
  }
  Uses& uses = uses_[variable];
  if (!uses.first_block) {
    uses.first_block = block;
    uses.starts_set = instruction.opcode == SpvOpStore && instruction.ids[0] == variable;
    uses.only_value = uses.starts_set ? instruction.ids[1] : 0;
    return;
  }
  uses.starts_set = uses.starts_set && dominates(*uses.first_block, block);
  if (!uses.starts_set || instruction.opcode != SpvOpLoad) uses.only_value = 0;
}

FlowGraph::VariableUse FlowGraph::use_of(std::uint32_t variable) const {
  const auto found = uses_.find(variable);
  if (found == uses_.end()) return {true};
  return {found->second.starts_set, found->second.only_value};
}

}  // namespace vkbench::interpreter
