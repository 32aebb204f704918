// Lowers control flow, and inlines each call.

#include "interpreter/lower/lower.hpp"

#include "interpreter/lower/flow_graph.hpp"
#include "interpreter/lower/hints.hpp"
#include "interpreter/lower/module.hpp"
#include "interpreter/lower/short_circuit.hpp"
#include "shader/module.hpp"
#include "vkbench/error.hpp"

namespace vkbench::interpreter {
namespace {

constexpr int deepest_call = 100;

class Inliner {
 public:
  explicit Inliner(Module& module) : module_(&module), builder_(&module.builder()) {}

  /// Emits a function's body, and gives what it returns.
  Rows call(std::uint32_t id, shader::Operands arguments) {
    if (++depth_ > deepest_call) throw Unsupported("calls that are nested over 100 deep");
    const std::span<const Instruction> function = module_->index().function(id);
    Call call{&graphs_.try_emplace(id, function).first->second, builder_->new_label(),
              builder_->temporaries(module_->type(function.front().type).rows)};
    for (const Instruction& each : function) {
      if (each.opcode != SpvOpFunctionParameter || arguments.empty()) continue;
      Value argument = module_->value(arguments.front());
      if (argument.type->storage == SpvStorageClassInput)
        argument.pointer = module_->pointer(arguments.front());
      // glslang passes a copy of each argument, which it calls param.
      if (argument.variable == "param") argument.variable = module_->name_of(each.result);
      module_->define(each.result, std::move(argument));
      arguments = arguments.subspan(1);
    }
    for (const FlowGraph::Block& block : call.graph->blocks())
      call.labels[block.label] = builder_->new_label();
    builder_->jump(call.labels.at(call.graph->blocks().front().label));
    for (const FlowGraph::Block& block : call.graph->blocks()) lower_block(block, call);
    builder_->bind(call.end);
    --depth_;
    return call.result;
  }

 private:
  struct Call {
    const FlowGraph* graph;
    Builder::Label end;
    Rows result;
    std::map<std::uint32_t, Builder::Label> labels{};
    /// Each predecessor leaves a phi's value here, so that phis which read each other see old ones.
    std::map<std::uint32_t, Rows> incoming{};
  };

  void lower_block(const FlowGraph::Block& block, Call& call) {
    builder_->bind(call.labels.at(block.label));
    for (const Instruction& each : block.instructions) {
      builder_->move_to(module_->place_of(each));
      if (module_->marks_line(each)) builder_->note_line(module_->place_of(each));
      if (&each == &block.instructions.back()) pass_to_phis(block, call);
      lower_one(each, call);
    }
  }

  void lower_one(const Instruction& each, Call& call) {
    switch (each.opcode) {
      case SpvOpNop:
      case SpvOpAssumeTrueKHR:
      case SpvOpLine:
      case SpvOpNoLine:
      case SpvOpLoopMerge:
      case SpvOpSelectionMerge: return;
      case SpvOpVariable: return declare(each, call.graph->use_of(each.result));
      case SpvOpStore:
        if (!is_preset_.contains(each.ids[0])) lower_instruction(*module_, each);
        return;
      case SpvOpPhi: {
        const Rows from = incoming(each, call);
        return module_->define(each, builder_->copy(from, builder_->temporaries(from.size())).out);
      }
      case SpvOpFunctionCall:
        return module_->define(each, this->call(each.ids[0], each.operands.subspan(1)));
      case SpvOpReturnValue:
        builder_->copy(module_->rows(each.ids[0]), call.result);
        [[fallthrough]];
      case SpvOpReturn: return builder_->jump(call.end);
      case SpvOpUnreachable: builder_->emit(ops::Stop{true}, {}); return;
      case SpvOpBranch: return builder_->jump(call.labels.at(each.ids[0]));
      case SpvOpBranchConditional:
        builder_->emit(ops::Branch{call.labels.at(each.ids[2]), {{1, call.labels.at(each.ids[1])}}},
                       {module_->row(each.ids[0])});
        return;
      case SpvOpSwitch: return lower_switch(each, call);
      default: return lower_instruction(*module_, each);
    }
  }

  void lower_switch(const Instruction& each, const Call& call) {
    const int bits = bits_of(module_->scalar_of(each.ids[0]));
    const std::size_t words = bits > 32 ? 2 : 1;
    ops::Branch branch{call.labels.at(each.ids[1])};
    for (auto rest = each.operands.subspan(2); rest.size() > words; rest = rest.subspan(words + 1))
      branch.cases.emplace_back((rest[0] | std::uint64_t{rest[1]} << 32) & low_bits(bits),
                                call.labels.at(rest[words]));
    builder_->emit(std::move(branch), {module_->row(each.ids[0])});
  }

  const Rows& incoming(const Instruction& phi, Call& call) {
    const auto [entry, is_new] = call.incoming.try_emplace(phi.result);
    if (is_new) entry->second = builder_->temporaries(module_->type(phi.type).rows);
    return entry->second;
  }

  void pass_to_phis(const FlowGraph::Block& block, Call& call) {
    for (const std::uint32_t label : std::set(block.successors.begin(), block.successors.end())) {
      for (const Instruction& each : call.graph->block(label).instructions) {
        if (each.opcode != SpvOpPhi) continue;
        for (std::size_t at = 0; at + 1 < each.ids.size(); at += 2)
          if (each.ids[at + 1] == block.label)
            builder_->copy(module_->rows(each.ids[at]), incoming(each, call));
      }
    }
  }

  /// Shaders have no recursion, so every call of a function can use the same rows.
  void declare(const Instruction& variable, FlowGraph::VariableUse use) {
    const auto [entry, is_new] = variables_.try_emplace(variable.result);
    Rows& rows = entry->second;
    if (is_new) rows = builder_->variable(module_->type(variable.type).element->rows);
    module_->define_local(variable, rows);
    if (preset(variable.result, rows, use.only_value)) return;
    if (!variable.ids.empty())
      builder_->copy(module_->rows(variable.ids[0]), rows);
    else if (!use.starts_set)
      builder_->emit(ops::Unset{}, {}, rows);
  }

  /// glslang copies a whole constant table into a variable each time that it is indexed.
  bool preset(std::uint32_t variable, const Rows& rows, std::uint32_t only_value) {
    if (only_value == 0 || module_->index()[only_value].opcode != SpvOpConstantComposite)
      return false;
    const Rows values = module_->rows(only_value);
    if (std::ranges::count(values, builder_->undefined()) > 0) return false;
    if (is_preset_.insert(variable).second)
      for (std::size_t at = 0; at < rows.size(); ++at) builder_->preset(rows[at], values.at(at));
    return true;
  }

  Module* module_;
  Builder* builder_;
  std::map<std::uint32_t, FlowGraph> graphs_;
  std::map<std::uint32_t, Rows> variables_;
  std::set<std::uint32_t> is_preset_;
  int depth_ = 0;
};

}  // namespace

Code lower(const program::Pipeline& pipeline, std::uint32_t subgroup_size, OpId first_id) try {
  Module module(pipeline, subgroup_size, first_id);
  Builder& builder = module.builder();
  module.start_variables();
  Inliner(module).call(module.entry_function(), {});
  builder.emit(ops::Stop{}, {});
  builder.link();
  if (pipeline.kernel && pipeline.kernel->is_eager) short_circuit(builder.code());
  mark_fixed_loops(builder.code());
  suspect_constant_width(builder);
  suspect_partly_used_ballot(builder.code(), module.ballots());
  return std::move(builder).finish();
} catch (const std::out_of_range&) {
  throw Unsupported("an operand that does not suit its instruction");
} catch (const std::bad_optional_access&) {
  throw Unsupported("an operand that does not suit its instruction");
}

}  // namespace vkbench::interpreter
