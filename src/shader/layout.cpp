#include "shader/layout.hpp"

#include <fmt/core.h>

#include "shader/index.hpp"
#include "vkbench/error.hpp"

namespace vkbench::shader {
namespace {

constexpr std::size_t most_fields = 4096;

class LayoutReader {
 public:
  explicit LayoutReader(const Index& index) : index_(&index) {}

  /// How a structure lays out the matrices in one of its members.
  struct Matrices {
    std::uint64_t stride = 0;
    bool row_major = false;
  };

  /// Adds the fields of a type that lies at `field`, and gives its bytes before any runtime array.
  std::uint64_t add(std::uint32_t type, Field field, Matrices matrices) {
    std::optional<std::uint64_t> array_bytes;
    for (; is_array(type); type = (*index_)[type].operands[0]) {
      const Field::Axis& axis = field.axes.emplace_back(axis_of((*index_)[type], field.name));
      array_bytes = array_bytes.value_or(axis.count * axis.stride);
    }
    const std::uint64_t bytes = (*index_)[type].opcode == SpvOpTypeStruct
                                    ? add_members((*index_)[type], field)
                                    : add_numbers(type, std::move(field), matrices);
    return array_bytes.value_or(bytes);
  }

  std::vector<Field> fields() && { return std::move(fields_); }

 private:
  bool is_array(std::uint32_t type) const {
    const std::uint32_t opcode = (*index_)[type].opcode;
    return opcode == SpvOpTypeArray || opcode == SpvOpTypeRuntimeArray;
  }

  Field::Axis axis_of(const Instruction& array, const std::string& name) const {
    const std::uint64_t stride =
        index_->decoration(array.result, SpvDecorationArrayStride).value_or(0);
    const Instruction* length =
        array.opcode == SpvOpTypeArray ? &(*index_)[array.operands[1]] : nullptr;
    if (stride == 0 || (length != nullptr && length->opcode != SpvOpConstant))
      throw UsageError(
          fmt::format("the length of '{}' cannot be worked out; make it a plain constant", name));
    return {length != nullptr ? length->operands[0] : 0, stride};
  }

  std::uint64_t add_members(const Instruction& structure, const Field& outer) {
    std::uint64_t end = 0;
    for (std::uint32_t member = 0; member < structure.operands.size(); ++member) {
      const auto decoration = [&](SpvDecoration which) {
        return index_->decoration(structure.result, which, member);
      };
      const std::vector<std::string> names = index_->names(structure.result, member);
      const std::string name = names.empty() ? fmt::format("member{}", member) : names.front();
      const std::uint64_t offset = decoration(SpvDecorationOffset).value_or(0);
      Field field = outer;
      // glslang makes up this member for an HLSL buffer.
      if (name != "@data") field.name += (field.name.empty() ? "" : ".") + name;
      field.offset += offset;
      end = std::max(end, offset + add(structure.operands[member], std::move(field),
                                       {decoration(SpvDecorationMatrixStride).value_or(0),
                                        decoration(SpvDecorationRowMajor).has_value()}));
    }
    return end;
  }

  std::uint64_t add_numbers(std::uint32_t id, Field field, Matrices matrices) {
    const Instruction* type = &(*index_)[id];
    const auto peel = [&](SpvOp opcode) -> std::uint64_t {
      if (type->opcode != opcode) return 1;
      return std::exchange(type, &(*index_)[type->operands[0]])->operands[1];
    };
    Field::Axis columns{peel(SpvOpTypeMatrix), 0};
    Field::Axis rows{peel(SpvOpTypeVector), 0};
    if (type->opcode == SpvOpTypePointer) field.pointer_type = type->result;
    field.type = field.pointer_type != 0 ? Scalar{Scalar::Kind::unsigned_integer, 8}
                                         : number_type(*type, field.name);
    rows.stride = field.type.bytes;
    if (columns.count > 1) columns.stride = matrices.stride;
    if (columns.count > 1 && matrices.row_major) std::swap(columns.stride, rows.stride);
    if (field.name.empty()) field.name = "data";
    field.axes.insert(field.axes.end(), {columns, rows});
    fields_.push_back(std::move(field));
    if (fields_.size() > most_fields)
      throw UsageError(fmt::format("a block has over {} members; use arrays", most_fields));
    return std::max(columns.count * columns.stride, rows.count * rows.stride);
  }

  static Scalar number_type(const Instruction& type, const std::string& name) {
    if (type.opcode != SpvOpTypeBool && type.opcode != SpvOpTypeInt &&
        type.opcode != SpvOpTypeFloat)
      throw UsageError(fmt::format("'{}' is not made of numbers, so vkbench cannot fill it", name));
    return Scalar::declared(type.opcode, type.operands);
  }

  const Index* index_;
  std::vector<Field> fields_;
};

}  // namespace

Layout Layout::repeated() const {
  if (element_bytes > 0 || fixed_bytes == 0) return *this;
  Layout array{fields, 0, fixed_bytes};
  for (Field& field : array.fields) field.axes.insert(field.axes.begin(), {0, fixed_bytes});
  return array;
}

std::optional<Scalar> Layout::sole_type() const {
  const auto differs = [&](const Field& field) { return field.type != fields.front().type; };
  if (fields.empty() || std::ranges::any_of(fields, differs)) return std::nullopt;
  return fields.front().type;
}

bool Layout::is_padded() const {
  const std::uint64_t bytes = fixed_bytes + element_bytes;
  std::uint64_t filled = 0;
  for (const Field& field : fields) filled += field.count(bytes) * field.type.bytes;
  return filled < bytes;
}

Layout layout_of(const Index& index, std::uint32_t type) {
  LayoutReader reader(index);
  Layout layout{.fixed_bytes = reader.add(type, {}, {})};
  layout.fields = std::move(reader).fields();
  if (layout.fields.empty()) return layout;
  if (const Field::Axis& outermost = layout.fields.back().axes.front(); outermost.count == 0)
    layout.element_bytes = outermost.stride;
  return layout;
}

}  // namespace vkbench::shader
