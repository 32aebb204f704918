#include "shader/needs.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "shader/words.hpp"
#include "vkbench/units.hpp"

namespace vkbench::shader {
namespace {

/// Caps a size far past any device's limit, yet low enough for products not to wrap.
std::uint64_t capped(std::uint64_t value) { return std::min<std::uint64_t>(value, UINT32_MAX); }

/// Finds a shader's needs from the raw words, since an Index for every case would take too long.
class NeedsReader {
 public:
  NeedsReader(std::string_view entry, const Specialisation& specialisation)
      : entry_(entry), constants_(specialisation) {}

  void read(std::uint32_t opcode, std::span<const std::uint32_t> operands) {
    const auto text = [&](std::size_t at) { return text_of(operands.subspan(at)); };
    constants_.read(opcode, operands);
    // Only a result's type can be the first operand of an instruction that follows that type.
    if (operands.size() > 1 &&
        (storage_classes_.contains(operands[0]) || matrices_.contains(operands[0])))
      value_types_[operands[1]] = operands[0];
    switch (opcode) {
      case SpvOpCapability: needs_.capabilities.push_back(operands[0]); break;
      case SpvOpExtension: needs_.extensions.emplace_back(text(0)); break;
      case SpvOpEntryPoint:
        if (operands[0] == SpvExecutionModelGLCompute && text(2) == entry_) function_ = operands[1];
        break;
      case SpvOpExecutionMode:
      case SpvOpExecutionModeId: read_mode(operands); break;
      case SpvOpDecorate: read_decoration(operands); break;
      case SpvOpLoopMerge: needs_.loops = true; break;
      case SpvOpVariable: read_variable(operands); break;
      case SpvOpAtomicLoad:
      case SpvOpAtomicExchange: read_atomic(operands[2], RealAtomic::Operation::exchange); break;
      case SpvOpAtomicStore: read_atomic(operands[0], RealAtomic::Operation::exchange); break;
      case SpvOpAtomicFAddEXT: read_atomic(operands[2], RealAtomic::Operation::add); break;
      case SpvOpAtomicFMinEXT:
      case SpvOpAtomicFMaxEXT: read_atomic(operands[2], RealAtomic::Operation::min_max); break;
      case SpvOpReadClockKHR:
        if (constants_.value(operands[2]) == SpvScopeDevice) use(Usage::device_clock);
        break;
      case SpvOpGroupNonUniformRotateKHR:
        if (operands.size() > 5) use(Usage::clustered_rotation);
        break;
      case newer::op_matrix_multiply_add: read_matrix_product(operands); break;
      case newer::op_fma: read_fma(types_[operands[0]].scalar.bytes); break;
      default: read_type(opcode, operands);
    }
    if (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor)
      read_integer_atomic(operands[opcode == SpvOpAtomicStore ? 0 : 2]);
    if (opcode >= SpvOpGroupNonUniformElect && opcode <= SpvOpGroupNonUniformQuadSwap &&
        types_[operands[0]].extended)
      use(Usage::extended_subgroup_types);
  }

  Needs finish() {
    if (size_constant_ != 0) side_ids_ = constants_.members(size_constant_);
    for (std::size_t axis = 0; axis < side_ids_.size(); ++axis)
      needs_.workgroup.at(axis) = known(constants_.value(side_ids_[axis]), "its workgroup");
    for (MatrixProduct product : workgroup_products_) {
      const auto [x, y, z] = needs_.workgroup;
      product.invocations = static_cast<std::uint32_t>(x * y * z);
      needs_.matrix_products.insert(product);
    }
    std::uint64_t widest = 1;
    for (const Type& variable : shared_variables_) widest = std::max(widest, variable.alignment);
    for (const Type& variable : shared_variables_)
      needs_.padded_shared_bytes += round_up(variable.padded_bytes, widest);
    return needs_;
  }

 private:
  struct Type {
    std::optional<std::uint64_t> bytes;  ///< Without padding
    bool extended = false;               ///< In the sense of shaderSubgroupExtendedTypes
    Scalar scalar{};  ///< If it is a number or a vector, or points to one; never signed
    std::uint64_t padded_bytes = bytes.value_or(0);  ///< This and the next: as in a buffer
    std::uint64_t alignment = std::max<std::uint64_t>(padded_bytes, 1);
  };
  struct Matrix {
    Scalar type;
    std::uint32_t rows = 0;  ///< Rows and columns are 0 if they cannot be worked out
    std::uint32_t columns = 0;
    bool spans_workgroup = false;
  };

  void read_atomic(std::uint32_t pointer, RealAtomic::Operation operation) {
    const std::uint32_t type = value_types_[pointer];
    const Scalar scalar = types_[type].scalar;
    if (!scalar.is_real()) return;
    using enum RealAtomic::Place;
    const std::uint32_t storage = storage_classes_.at(type);
    needs_.real_atomics.insert({storage == SpvStorageClassWorkgroup ? shared
                                : storage == SpvStorageClassImage   ? image
                                                                    : buffer,
                                8 * scalar.bytes, operation});
  }

  void read_fma(std::uint32_t bytes) {
    if (bytes != 4) use(bytes == 2 ? Usage::fma16 : Usage::fma64);
  }

  void read_integer_atomic(std::uint32_t pointer) {
    const std::uint32_t type = value_types_[pointer];
    if (const Scalar scalar = types_[type].scalar; scalar.is_real() || scalar.bytes != 8) return;
    use(storage_classes_.at(type) == SpvStorageClassWorkgroup ? Usage::shared_int64_atomics
                                                              : Usage::buffer_int64_atomics);
  }

  void read_matrix_product(Operands operands) {
    const Matrix left = matrices_[value_types_[operands[2]]];
    const Matrix right = matrices_[value_types_[operands[3]]];
    const Matrix addend = matrices_[value_types_[operands[4]]];
    if (left.rows * left.columns * right.columns == 0) return;
    (left.spans_workgroup ? workgroup_products_ : needs_.matrix_products)
        .insert({left.rows,
                 right.columns,
                 left.columns,
                 {left.type, right.type, addend.type, matrices_[operands[0]].type}});
  }

  void read_decoration(std::span<const std::uint32_t> operands) {
    if (operands[1] != SpvDecorationBuiltIn) return;
    if (operands[2] == SpvBuiltInWorkgroupSize) size_constant_ = operands[0];
    if (operands[2] == SpvBuiltInNumWorkgroups) needs_.declares_grid_size = true;
  }

  void read_variable(std::span<const std::uint32_t> operands) {
    if (operands[2] != SpvStorageClassWorkgroup) return;
    needs_.shared_bytes += known(types_[operands[0]].bytes, "a shared array");
    shared_variables_.push_back(types_[operands[0]]);
    if (operands.size() > 3) use(Usage::initialised_shared_memory);
  }

  void read_mode(std::span<const std::uint32_t> operands) {
    if (operands[1] == SpvExecutionModeLocalSizeId) use(Usage::workgroup_size_by_id);
    if (operands[0] != function_) return;
    if (operands[1] == SpvExecutionModeLocalSizeId) side_ids_ = operands.subspan(2);
    if (operands[1] == SpvExecutionModeLocalSize)
      needs_.workgroup = {operands[2], operands[3], operands[4]};
    if (operands[1] >= SpvExecutionModeDenormPreserve &&
        operands[1] <= SpvExecutionModeRoundingModeRTZ)
      needs_.float_controls.push_back({operands[1], operands[2]});
  }

  void read_type(std::uint32_t opcode, std::span<const std::uint32_t> operands) {
    const auto repeat = [&](std::optional<std::uint64_t> count) {
      const Type& element = types_[operands[1]];
      if (!element.bytes || !count) return;
      const bool is_vector = opcode == SpvOpTypeVector;
      types_[operands[0]] = {
          .bytes = capped(*element.bytes * *count),
          .extended = element.extended,
          .scalar = is_vector ? element.scalar : Scalar{},
          .padded_bytes = capped(round_up(element.padded_bytes, element.alignment) * *count),
          .alignment = element.alignment * (is_vector ? std::bit_ceil(*count) : 1)};
    };
    switch (opcode) {
      case SpvOpTypeBool: types_[operands[0]] = {4}; break;
      case SpvOpTypeInt:
        types_[operands[0]] = {operands[1] / 8, operands[1] != 32, {.bytes = operands[1] / 8}};
        break;
      case SpvOpTypeFloat:
        types_[operands[0]] = {operands[1] / 8, operands[1] == 16,
                               Scalar::declared(opcode, operands.subspan(1))};
        break;
      case newer::op_type_matrix:
        matrices_[operands[0]] = {types_[operands[1]].scalar,
                                  constants_.value(operands[3]).value_or(0),
                                  constants_.value(operands[4]).value_or(0),
                                  constants_.value(operands[2]) == SpvScopeWorkgroup};
        break;
      case SpvOpTypeVector:
      case SpvOpTypeMatrix: repeat(operands[2]); break;
      case SpvOpTypeArray: repeat(constants_.value(operands[2])); break;
      case SpvOpTypePointer:
        types_[operands[0]] = types_[operands[2]];
        storage_classes_[operands[0]] = operands[1];
        break;
      case SpvOpTypeStruct: read_structure(operands[0], operands.subspan(1)); break;
      default: break;
    }
  }

  void read_structure(std::uint32_t id, Operands members) {
    Type whole{.bytes = 0};
    for (const std::uint32_t each : members) {
      const Type& member = types_[each];
      if (!member.bytes) return;
      whole.bytes = capped(*whole.bytes + *member.bytes);
      whole.padded_bytes =
          capped(round_up(whole.padded_bytes, member.alignment) + member.padded_bytes);
      whole.alignment = std::max(whole.alignment, member.alignment);
    }
    whole.padded_bytes = round_up(whole.padded_bytes, whole.alignment);
    types_[id] = whole;
  }

  std::uint64_t known(std::optional<std::uint64_t> size, std::string_view what) {
    if (!size) needs_.unsized = what;
    return size.value_or(0);
  }
  void use(Usage usage) { needs_.usages.push_back(usage); }

  std::string_view entry_;
  ConstantFolder constants_;
  std::uint32_t function_ = 0;
  std::uint32_t size_constant_ = 0;
  std::span<const std::uint32_t> side_ids_;
  std::map<std::uint32_t, Type> types_;
  std::map<std::uint32_t, std::uint32_t> storage_classes_;  ///< By pointer type
  std::map<std::uint32_t, Matrix> matrices_;                ///< Cooperative matrix types
  std::map<std::uint32_t, std::uint32_t> value_types_;      ///< Types of pointers and matrices
  std::vector<Type> shared_variables_;
  std::set<MatrixProduct> workgroup_products_;
  Needs needs_;
};

}  // namespace

Needs find_needs(std::span<const std::uint32_t> words, std::string_view entry,
                 const Specialisation& specialisation) {
  NeedsReader reader(entry, specialisation);
  for_each_instruction(words, [&](auto... instruction) { reader.read(instruction...); });
  Needs needs = reader.finish();
  needs.spirv_minor_version = words[1] >> 8 & 0xff;
  return needs;
}

bool Needs::uses_subgroups() const {
  return std::ranges::count(capabilities, SpvCapabilityGroupNonUniform) > 0;
}

}  // namespace vkbench::shader
