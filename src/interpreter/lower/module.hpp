#pragma once

#include <unordered_map>

#include "interpreter/lower/builder.hpp"
#include "interpreter/lower/types.hpp"
#include "program/pipeline.hpp"

// What the parts of lowering share.
namespace vkbench::interpreter {

using shader::Instruction;

/// A pointer that is still an expression, so that an access can name the index that is at fault.
struct Pointer {
  enum class Into : std::uint8_t { local, memory, handles };

  Into into;
  Cursor cursor;
  Rows rows;  ///< The base, and a row for each subscript
  Address address{};
  std::uint64_t descriptors = 0;  ///< If it points to an array of descriptors, how many

  Address whole_address() const;
};

/// What a SPIR-V id stands for. A composite is the rows of its scalars, so taking it apart and
/// putting it together needs no op.
struct Value {
  const Type* type = nullptr;
  Rows rows{};
  std::optional<Pointer> pointer{};  ///< In place of rows
  std::string_view variable{};       ///< For a pointer or an image, like the next
  bool is_coherent = false;
};

/// A module that is being lowered.
class Module {
 public:
  /// Lowers all that comes before the functions. `pipeline` must outlive this.
  Module(const program::Pipeline& pipeline, std::uint32_t subgroup_size, OpId first_id);

  const shader::Index& index() const { return index_; }
  Builder& builder() { return builder_; }
  Math math(shader::Scalar type) { return {&builder_, type}; }
  std::uint32_t entry_function() const { return entry_function_; }
  const Place& place_of(const Instruction& instruction) const;
  bool marks_line(const Instruction& instruction) const;
  /// The name of the set of instructions that an OpExtInst is from.
  std::string_view set_of(const Instruction& instruction) const;
  std::string_view name_of(std::uint32_t id);
  /// True if the module declares that an index into descriptors may differ between invocations.
  bool may_vary_descriptors() const { return may_vary_descriptors_; }

  const Type& type(std::uint32_t id) const { return types_.at(id); }
  const Value& value(std::uint32_t id) const { return values_.at(id); }
  shader::Scalar scalar_of(std::uint32_t id) const { return value(id).type->scalar; }
  Rows rows(std::uint32_t id);
  Row row(std::uint32_t id) { return rows(id).at(0); }
  /// The value of an id that must be a constant.
  std::uint64_t constant(std::uint32_t id);
  Pointer pointer(std::uint32_t id);
  void define(std::uint32_t id, Value value) { values_[id] = std::move(value); }
  void define(const Instruction& instruction, Rows rows);
  /// Defines a pointer to a variable that each invocation has to itself.
  void define_local(const Instruction& variable, const Rows& rows);

  Rows built_in(SpvBuiltIn which);
  /// How many lanes share a cooperative matrix.
  std::uint32_t matrix_lanes();
  /// Notes that the current instruction shows the subgroup size. Those that mix values from several
  /// lanes are the likelier to assume one.
  void note_subgroup_use(bool mixes_lanes);
  std::vector<Rows>& ballots() { return ballots_; }
  /// Emits the ops that give global variables their starting values.
  void start_variables();

 private:
  void find_places();
  void read_global(const Instruction& each);
  void declare_type(const Instruction& each);
  void declare_matrix_type(const Instruction& each, Type& type);
  void declare_constant(const Instruction& each);
  void declare_variable(const Instruction& each);
  Pointer declare_descriptor(const Instruction& each);
  Pointer declare_shared(const Instruction& each);

  const program::Pipeline* pipeline_;
  shader::Words words_;
  shader::Index index_{words_};
  Builder builder_;
  std::vector<Place> places_;
  std::unordered_map<std::uint32_t, Type> types_;
  std::unordered_map<std::uint32_t, Value> values_;
  std::uint32_t entry_function_ = 0;
  std::uint64_t push_view_ = 1;
  Cursor::Layout shared_layout_ = Cursor::Layout::natural;
  bool may_vary_descriptors_ = false;
  std::vector<std::pair<Rows, Rows>> private_variables_;  ///< Each with its starting value
  std::vector<Rows> ballots_;
  bool suspect_mixes_lanes_ = false;
};

// Each of these lowers the instructions of one family, and gives false for any other.
bool lower_composite(Module& module, const Instruction& instruction);
bool lower_arithmetic(Module& module, const Instruction& instruction);
bool lower_extended(Module& module, const Instruction& instruction);
bool lower_access(Module& module, const Instruction& instruction);
bool lower_synchronisation(Module& module, const Instruction& instruction);
bool lower_subgroup(Module& module, const Instruction& instruction);
bool lower_image(Module& module, const Instruction& instruction);
bool lower_matrix(Module& module, const Instruction& instruction);

/// Lowers any instruction but those of control flow. Throws Unsupported.
void lower_instruction(Module& module, const Instruction& instruction);

/// Applies a scalar operation to each component of the values with these ids. False if the opcode
/// is not such an operation.
bool lower_by_component(Module& module, const Instruction& instruction, Opcode opcode,
                        shader::Operands ids);
/// The bits of `rows`, as scalars of another size.
Rows reinterpreted(Builder& builder, const Rows& rows, shader::Scalar from, shader::Scalar to);
void store(Module& module, std::uint32_t id, Rows rows, shader::Operands memory_operands = {});
/// Emits an op that accesses what the id `through` points to, or is the image of.
Op& emit_access(Module& module, std::uint32_t through, Op::Action action, Rows in, Rows out);

}  // namespace vkbench::interpreter
