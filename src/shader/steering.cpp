#include <set>

#include "shader/data_flow.hpp"

namespace vkbench::shader {
namespace {

bool is_access_chain(std::uint32_t opcode) {
  return opcode == SpvOpAccessChain || opcode == SpvOpInBoundsAccessChain ||
         opcode == SpvOpPtrAccessChain;
}

bool is_atomic(std::uint32_t opcode) {
  return (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor) || opcode == SpvOpAtomicFAddEXT;
}

/// Works backwards, from the indices and the loops' conditions to all that they are made from.
class SteeringFinder {
 public:
  explicit SteeringFinder(const Index& index) : index_(&index) {
    std::uint32_t function = 0;
    for (const Instruction& each : index.instructions()) {
      if (each.opcode == SpvOpFunction) function = each.result;
      if (function == 0) continue;
      note_flow(each, function);
      note_indices(each);
      note_loops(each);
    }
    for (const Instruction* branch : branches_)
      if (leaving_blocks_.contains(branch->ids[1]) || leaving_blocks_.contains(branch->ids[2]))
        waiting_.push_back(branch->ids[0]);
  }

  std::map<std::uint32_t, Steering> find() && {
    std::map<std::uint32_t, Steering> found;
    for (std::set<std::uint32_t> seen; !waiting_.empty();) {
      const std::uint32_t id = waiting_.back();
      waiting_.pop_back();
      if (!seen.insert(id).second) continue;
      waiting_.insert(waiting_.end(), sources_[id].begin(), sources_[id].end());
      if (reads_.contains(id)) found[memory_of(reads_.at(id))] |= kinds_in((*index_)[id].type);
    }
    return found;
  }

 private:
  /// The variable, parameter or address that a pointer leads into.
  std::uint32_t root_of(std::uint32_t pointer) const {
    while (is_access_chain((*index_)[pointer].opcode) ||
           (*index_)[pointer].opcode == SpvOpCopyObject ||
           (*index_)[pointer].opcode == SpvOpImageTexelPointer)
      pointer = (*index_)[pointer].ids[0];
    return pointer;
  }

  std::uint32_t memory_of(std::uint32_t root) const {
    const bool is_address =
        (*index_)[(*index_)[root].type].operands[0] == SpvStorageClassPhysicalStorageBuffer;
    return is_address ? addressed_memory : root;
  }

  Steering kinds_in(std::uint32_t id) const {
    const Instruction& type = (*index_)[id];
    Steering kinds{type.opcode == SpvOpTypeInt, type.opcode == SpvOpTypeFloat};
    if (type.opcode == SpvOpTypePointer) return kinds;
    for (const std::uint32_t part : type.ids)
      if (type.opcode == SpvOpTypeStruct || part == type.ids.front()) kinds |= kinds_in(part);
    return kinds;
  }

  void note_flow(const Instruction& each, std::uint32_t function) {
    const std::vector<std::uint32_t>& ids = each.ids;
    if (each.opcode == SpvOpLoad || is_atomic(each.opcode)) {
      const std::uint32_t root = root_of(ids[0]);
      reads_[each.result] = root;
      sources_[each.result].push_back(root);
      if (each.opcode != SpvOpLoad) sources_[root].push_back(ids.back());
    } else if (each.opcode == SpvOpStore) {
      sources_[root_of(ids[0])].push_back(ids[1]);
    } else if (each.opcode == SpvOpReturnValue) {
      sources_[function].push_back(ids[0]);
    } else if (each.opcode == SpvOpFunctionCall) {
      sources_[each.result].push_back(ids[0]);
      const std::span<const Instruction> callee = index_->function(ids[0]);
      for (std::size_t place = 1; place < ids.size(); ++place) {
        const std::uint32_t parameter = callee[place].result;
        sources_[parameter].push_back(root_of(ids[place]));
        if ((*index_)[callee[place].type].opcode == SpvOpTypePointer)
          sources_[root_of(ids[place])].push_back(parameter);
      }
    } else if (each.result != 0 && each.opcode != SpvOpFunction) {
      // A selection's condition only chooses among values that are judged by themselves.
      sources_[each.result].insert(sources_[each.result].end(),
                                   ids.begin() + (each.opcode == SpvOpSelect ? 1 : 0), ids.end());
    }
  }

  void note_indices(const Instruction& each) {
    const std::vector<std::uint32_t>& ids = each.ids;
    if (is_access_chain(each.opcode)) waiting_.insert(waiting_.end(), ids.begin() + 1, ids.end());
    switch (each.opcode) {
      case SpvOpImageFetch:
      case SpvOpImageRead:
      case SpvOpImageWrite:
      case SpvOpImageTexelPointer: waiting_.push_back(ids[1]); break;
      case SpvOpVectorExtractDynamic:
      case SpvOpVectorInsertDynamic:
      case SpvOpGroupNonUniformShuffle:
      case SpvOpConvertUToPtr: waiting_.push_back(ids.back()); break;
      default: break;
    }
  }

  /// A loop's blocks lie between its header and its merge block.
  void note_loops(const Instruction& each) {
    if (each.opcode == SpvOpLabel) {
      block_ = each.result;
      if (open_loops_.erase(block_) > 0) leaving_blocks_.insert(block_);
    }
    if (each.opcode == SpvOpLoopMerge) open_loops_.insert(each.ids[0]);
    if (open_loops_.empty()) return;
    if (each.opcode == SpvOpBranchConditional) branches_.push_back(&each);
    if (each.opcode == SpvOpReturn || each.opcode == SpvOpReturnValue ||
        (each.opcode == SpvOpBranch && open_loops_.contains(each.ids[0])))
      leaving_blocks_.insert(block_);
  }

  const Index* index_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> sources_;
  std::map<std::uint32_t, std::uint32_t> reads_;  ///< The root that each loaded value comes from
  std::vector<std::uint32_t> waiting_;
  std::uint32_t block_ = 0;
  std::set<std::uint32_t> open_loops_;  ///< The merge blocks of the loops around `block_`
  std::set<std::uint32_t> leaving_blocks_;
  std::vector<const Instruction*> branches_;  ///< Conditional branches inside loops
};

}  // namespace

std::map<std::uint32_t, Steering> find_steering(const Index& index) {
  return SteeringFinder(index).find();
}

}  // namespace vkbench::shader
