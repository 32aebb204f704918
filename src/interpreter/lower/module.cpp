#include "interpreter/lower/module.hpp"

#include <fmt/core.h>

#include <bit>

#include "interpreter/device.hpp"
#include "shader/module.hpp"
#include "shader/tools.hpp"
#include "vkbench/error.hpp"

namespace vkbench::interpreter {
namespace {

constexpr std::string_view debug_set = "NonSemantic.Shader.DebugInfo.";  // And then its version
constexpr std::uint32_t debug_line = 103;

shader::Words words_of(const program::Pipeline& pipeline) {
  if (pipeline.kernel) return *pipeline.kernel->with_lines;
  return {pipeline.key.code, pipeline.key.code + pipeline.key.code_words};
}

std::uint32_t components_of(SpvBuiltIn which) {
  if (which >= SpvBuiltInNumWorkgroups && which <= SpvBuiltInGlobalInvocationId) return 3;
  if (which >= SpvBuiltInSubgroupEqMask && which <= SpvBuiltInSubgroupLtMask) return 4;
  for (const SpvBuiltIn scalar :
       {SpvBuiltInLocalInvocationIndex, SpvBuiltInSubgroupSize, SpvBuiltInNumSubgroups,
        SpvBuiltInSubgroupId, SpvBuiltInSubgroupLocalInvocationId, SpvBuiltInDeviceIndex})
    if (which == scalar) return 1;
  throw Unsupported(fmt::format("the built-in variable number {}", static_cast<int>(which)));
}

}  // namespace

Address Pointer::whole_address() const {
  Address whole = address;
  whole.offset = cursor.offset;
  return whole;
}

Module::Module(const program::Pipeline& pipeline, std::uint32_t subgroup_size, OpId first_id)
    : pipeline_(&pipeline), words_(words_of(pipeline)), builder_(first_id) {
  builder_.code().subgroup_size = subgroup_size;
  builder_.code().workgroup = pipeline.needs.workgroup;
  const auto [x, y, z] = pipeline.needs.workgroup;
  if (constexpr std::uint64_t most = 1 << lane_bits; std::max({x, y, z, x * y * z}) > most)
    throw Unsupported(fmt::format("a workgroup of over {} invocations", most));
  if (!std::has_single_bit(subgroup_size) || subgroup_size > subgroup_sizes.back())
    throw Unsupported(fmt::format("subgroups of {}", subgroup_size));
  for (const program::DescriptorSlot& slot : pipeline.key.slots) push_view_ += slot.count;
  find_places();
  for (const Instruction& each : index_.instructions()) {
    if (each.opcode == SpvOpFunction) break;
    builder_.move_to(place_of(each));
    read_global(each);
  }
}

std::string_view Module::set_of(const Instruction& instruction) const {
  return shader::text_of(index_[instruction.operands[0]].operands);
}

bool Module::marks_line(const Instruction& instruction) const {
  return instruction.opcode == SpvOpLine ||
         (instruction.opcode == SpvOpExtInst && instruction.operands[1] == debug_line &&
          instruction.ids.size() > 2 && set_of(instruction).starts_with(debug_set));
}

/// A line lasts until the next, even past its block, since that is how glslang writes them.
void Module::find_places() {
  Place place{builder_.keep(pipeline_->kernel ? pipeline_->kernel->file : pipeline_->name)};
  for (const Instruction& each : index_.instructions()) {
    ++place.instruction;
    if (marks_line(each)) {
      const bool is_plain = each.opcode == SpvOpLine;
      const Instruction& file = index_[is_plain ? each.ids[0] : index_[each.ids[1]].ids.at(1)];
      const shader::Operands line =
          is_plain ? each.operands.subspan(1) : index_[each.ids[2]].operands;
      if (!shader::text_of(file.operands).empty())
        place.file = builder_.keep(shader::text_of(file.operands));
      if (!line.empty() && line[0] != 0) place.line = line[0];
    }
    places_.push_back(place);
  }
}

const Place& Module::place_of(const Instruction& instruction) const {
  return places_.at(&instruction - index_.instructions().data());
}

std::string_view Module::name_of(std::uint32_t id) {
  if (const std::vector<std::string> names = index_.names(id); !names.empty())
    return builder_.keep(names.front());
  // A block with no name of its own goes by those of its members.
  if (const Type* pointee = type(index_[id].type).element;
      pointee != nullptr && !index_.names(pointee->id, 0).empty())
    return "";
  const auto set = index_.decoration(id, SpvDecorationDescriptorSet);
  const auto binding = index_.decoration(id, SpvDecorationBinding);
  return builder_.keep(set && binding ? fmt::format("set{}_binding{}", *set, *binding)
                                      : fmt::format("%{}", id));
}

void Module::read_global(const Instruction& each) {
  const shader::Operands operands = each.operands;
  switch (each.opcode) {
    case SpvOpCapability:
      may_vary_descriptors_ |= operands[0] == SpvCapabilityShaderNonUniform;
      return;
    case SpvOpEntryPoint:
      if (operands[0] == SpvExecutionModelGLCompute &&
          shader::text_of(operands.subspan(2)) == pipeline_->key.entry)
        entry_function_ = operands[1];
      return;
    case SpvOpExecutionMode:
      if (operands[0] == entry_function_ && (operands[1] == SpvExecutionModeRoundingModeRTZ ||
                                             operands[1] == SpvExecutionModeDenormFlushToZero))
        throw Unsupported("the execution modes RoundingModeRTZ and DenormFlushToZero");
      return;
    case SpvOpTypeForwardPointer:
      types_[operands[0]] = {.id = operands[0], .opcode = SpvOpTypePointer};
      return;
    case SpvOpVariable: return declare_variable(each);
    case SpvOpString:
    case SpvOpExtInst:
    case SpvOpExtInstImport:
    case SpvOpDecorationGroup:
    case shader::newer::op_forward_ext_inst: return;
    default:
      if (each.result == 0) return;
      return each.type == 0 ? declare_type(each) : declare_constant(each);
  }
}

void Module::declare_type(const Instruction& each) {
  const shader::Operands operands = each.operands;
  Type& declared = types_[each.result] = {.id = each.result, .opcode = each.opcode};
  switch (each.opcode) {
    case SpvOpTypeFloat:
      if (!shader::Scalar::declared(each.opcode, operands).is_real())
        throw Unsupported("8-bit reals");
      [[fallthrough]];
    case SpvOpTypeBool:
    case SpvOpTypeInt:
      declared.scalar = shader::Scalar::declared(each.opcode, operands);
      declared.bytes = declared.alignment = declared.scalar.bytes;
      return;
    case SpvOpTypePointer:
      declared.storage = static_cast<SpvStorageClass>(operands[0]);
      declared.element = &type(operands[1]);
      return;
    case SpvOpTypeImage:
    case SpvOpTypeSampler: return;
    case SpvOpTypeSampledImage: declared.rows = 2; return;
    case SpvOpTypeVoid:
    case SpvOpTypeFunction: declared.rows = 0; return;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: declared.length = operands[1]; break;
    case SpvOpTypeArray: declared.length = constant(operands[1]); break;
    case SpvOpTypeRuntimeArray: break;
    case SpvOpTypeStruct:
      for (const std::uint32_t member : operands) declared.members.push_back(&type(member));
      return declared.measure();
    case SpvOpTypeCooperativeMatrixNV:
    case shader::newer::op_type_matrix: declare_matrix_type(each, declared); break;
    default: throw Unsupported(shader::opcode_name(each.opcode));
  }
  if (declared.length == 0 && each.opcode != SpvOpTypeRuntimeArray)
    throw Unsupported("an array of no elements");
  declared.element = &type(operands[0]);
  declared.measure();
}

void Module::declare_matrix_type(const Instruction& each, Type& type) {
  constexpr std::uint64_t longest_side = 256;
  const std::uint64_t rows = constant(each.operands[2]);
  const std::uint64_t columns = constant(each.operands[3]);
  if (constant(each.operands[1]) != SpvScopeSubgroup || std::max(rows, columns) > longest_side)
    throw Unsupported("cooperative matrices that are larger than a subgroup's");
  type.sides = {static_cast<std::uint32_t>(rows), static_cast<std::uint32_t>(columns)};
  type.length = ceil_div(rows * columns, matrix_lanes());
}

std::uint32_t Module::matrix_lanes() {
  return std::min(builder_.code().subgroup_size, builder_.code().lanes());
}

void Module::declare_constant(const Instruction& each) {
  const shader::Operands operands = each.operands;
  std::uint64_t bits = 0;
  switch (each.opcode) {
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue: bits = 1; break;
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse: break;
    case SpvOpConstant:
    case SpvOpSpecConstant:
      bits = operands[0] | (operands.size() > 1 ? std::uint64_t{operands[1]} << 32 : 0);
      break;
    case SpvOpSpecConstantOp:
      return lower_instruction(
          *this, {operands[0], each.type, each.result, operands.subspan(1), each.ids});
    default: return lower_instruction(*this, each);
  }
  if (const auto id = index_.decoration(each.result, SpvDecorationSpecId)) {
    if (pipeline_->key.constants.contains(*id)) bits = pipeline_->key.constants.at(*id);
    if (pipeline_->kernel && pipeline_->kernel->constants.contains(*id))
      bits = pipeline_->kernel->constants.at(*id);
  }
  const int width = bits_of(type(each.type).scalar);
  define(each, {builder_.constant(width == 1 ? std::min<std::uint64_t>(bits, 1)
                                             : bits & low_bits(width))});
}

void Module::declare_variable(const Instruction& each) {
  const Type& pointee = *type(each.type).element;
  Value variable{&type(each.type),
                 {},
                 {},
                 name_of(each.result),
                 index_.decoration(each.result, SpvDecorationCoherent) ||
                     index_.decoration(each.result, SpvDecorationVolatile)};
  switch (each.operands[0]) {
    case SpvStorageClassInput:
      // A built-in gets its rows when it is first used. Other inputs are another entry point's.
      if (index_.decoration(each.result, SpvDecorationBuiltIn))
        define(each.result, {&type(each.type)});
      return;
    case SpvStorageClassPrivate:
      private_variables_.emplace_back(builder_.variable(pointee.rows),
                                      each.ids.empty() ? Rows{} : rows(each.ids[0]));
      return define_local(each, private_variables_.back().first);
    case SpvStorageClassWorkgroup: variable.pointer = declare_shared(each); break;
    case SpvStorageClassPushConstant:
      variable.pointer = {Pointer::Into::memory,
                          {&index_, &pointee, Cursor::Layout::decorated},
                          {builder_.constant(pointer_to_view(push_view_))}};
      break;
    default: variable.pointer = declare_descriptor(each);
  }
  define(each.result, std::move(variable));
}

Pointer Module::declare_descriptor(const Instruction& each) {
  const Type& pointee = *type(each.type).element;
  const auto set = index_.decoration(each.result, SpvDecorationDescriptorSet);
  const auto binding = index_.decoration(each.result, SpvDecorationBinding);
  std::uint64_t view = 1;
  std::uint64_t count = 0;
  for (const program::DescriptorSlot& slot : pipeline_->key.slots) {
    if (slot.set == set && slot.binding == binding) count = slot.count;
    if (count == 0) view += slot.count;
  }
  const bool is_array = pointee.opcode == SpvOpTypeArray || pointee.opcode == SpvOpTypeRuntimeArray;
  return {each.operands[0] == SpvStorageClassUniformConstant ? Pointer::Into::handles
                                                             : Pointer::Into::memory,
          {&index_, &pointee, Cursor::Layout::decorated},
          {builder_.constant(pointer_to_view(count > 0 ? view : 0))},
          {},
          is_array ? std::max<std::uint64_t>(count, 1) : 0};
}

Pointer Module::declare_shared(const Instruction& each) {
  constexpr std::uint64_t most_bytes = 16 * MiB;
  Code& code = builder_.code();
  const Type& pointee = *type(each.type).element;
  // Blocks all start at the same byte, and a module that has one has no other shared variable.
  const bool is_block = index_.decoration(pointee.id, SpvDecorationBlock).has_value();
  if (is_block) shared_layout_ = Cursor::Layout::decorated;
  const Cursor whole{&index_, &pointee, shared_layout_};
  const std::uint64_t bytes = is_block && pointee.bytes <= most_bytes ? whole.end() : pointee.bytes;
  code.shared.push_back({is_block ? 0 : code.shared_bytes, bytes, !each.ids.empty()});
  code.shared_bytes = std::max(code.shared_bytes, code.shared.back().offset + round_up(bytes, 8));
  const std::uint64_t view = push_view_ + code.shared.size();
  if (code.shared_bytes > most_bytes || view >= low_bits(64 - view_shift))
    throw Unsupported("so much shared memory, or so many descriptors");
  return {Pointer::Into::memory, whole, {builder_.constant(pointer_to_view(view))}};
}

void Module::start_variables() {
  for (const auto& [rows, start] : private_variables_)
    start.empty() ? builder_.emit(ops::Unset{}, {}, rows) : builder_.copy(start, rows);
}

void Module::define(const Instruction& instruction, Rows rows) {
  const Type& result = type(instruction.type);
  if (rows.size() != result.rows)
    throw Unsupported("this form of " + shader::opcode_name(instruction.opcode));
  define(instruction.result, {&result, std::move(rows)});
}

void Module::define_local(const Instruction& variable, const Rows& rows) {
  const Type& pointer = type(variable.type);
  define(variable.result, {&pointer,
                           {},
                           Pointer{Pointer::Into::local,
                                   {&index_, pointer.element, Cursor::Layout::rows},
                                   {rows.empty() ? builder_.undefined() : rows.front()}},
                           name_of(variable.result)});
}

Rows Module::rows(std::uint32_t id) {
  const Value& held = value(id);
  if (held.type->opcode != SpvOpTypePointer || !held.rows.empty()) return held.rows;
  const Pointer target = pointer(id);
  if (target.into == Pointer::Into::local) throw Unsupported("a variable pointer to a local");
  return emit_access(*this, id, ops::Locate{target.whole_address()}, target.rows,
                     builder_.temporaries(1))
      .out;
}

std::uint64_t Module::constant(std::uint32_t id) {
  if (const std::optional<std::uint64_t> known = builder_.constant_in(row(id))) return *known;
  throw Unsupported("an operand that should be a constant, and is not");
}

Pointer Module::pointer(std::uint32_t id) {
  const Value& held = value(id);
  if (held.pointer) return *held.pointer;
  const SpvStorageClass storage = held.type->storage;
  if (storage == SpvStorageClassInput) {
    const Rows rows =
        built_in(static_cast<SpvBuiltIn>(index_.decoration(id, SpvDecorationBuiltIn).value()));
    if (held.type->element->rows > rows.size()) throw Unsupported("a built-in of the wrong type");
    return {Pointer::Into::local, {&index_, held.type->element, Cursor::Layout::rows}, {rows[0]}};
  }
  if (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate)
    throw Unsupported("a variable pointer to a local");
  return {
      storage == SpvStorageClassUniformConstant ? Pointer::Into::handles : Pointer::Into::memory,
      {&index_, held.type->element,
       storage == SpvStorageClassWorkgroup ? shared_layout_ : Cursor::Layout::decorated},
      {held.rows.at(0)},
      {.is_physical = storage == SpvStorageClassPhysicalStorageBuffer}};
}

Rows Module::built_in(SpvBuiltIn which) {
  if (which >= SpvBuiltInSubgroupSize && which != SpvBuiltInDeviceIndex) note_subgroup_use(false);
  auto& known = builder_.code().built_ins;
  for (const auto& [other, rows] : known)
    if (other == which) return rows;
  return known.emplace_back(which, builder_.variable(components_of(which))).second;
}

void Module::note_subgroup_use(bool mixes_lanes) {
  std::optional<Place>& suspect = builder_.code().subgroup_suspect;
  if (suspect && (suspect_mixes_lanes_ || !mixes_lanes)) return;
  suspect = builder_.place();
  suspect_mixes_lanes_ = mixes_lanes;
}

void lower_instruction(Module& module, const Instruction& instruction) {
  for (const auto family : {lower_access, lower_composite, lower_arithmetic, lower_extended,
                            lower_synchronisation, lower_subgroup, lower_image, lower_matrix})
    if (family(module, instruction)) return;
  throw Unsupported(shader::opcode_name(instruction.opcode));
}

}  // namespace vkbench::interpreter
