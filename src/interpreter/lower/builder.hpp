#pragma once

#include <map>

#include "interpreter/code/code.hpp"

namespace vkbench::interpreter {

inline constexpr shader::Scalar boolean{shader::Scalar::Kind::boolean};
inline constexpr shader::Scalar word{};
inline constexpr shader::Scalar long_word{.bytes = 8};
inline constexpr shader::Scalar single{shader::Scalar::Kind::real, 4, RealFormat::f32};

/// Collects ops on as many rows as they like, and then shares the real rows out among them. Any
/// call throws Unsupported once the code is too large.
class Builder {
 public:
  /// A place to branch to, which may be bound later.
  using Label = Pc;

  /// The ops are numbered from `first_id`.
  explicit Builder(OpId first_id);

  Code& code() { return code_; }
  std::string_view keep(std::string_view text);
  /// Says where the ops that follow come from.
  void move_to(const Place& place) { place_ = place; }
  const Place& place() const { return place_; }

  Row constant(std::uint64_t value);
  std::optional<std::uint64_t> constant_in(Row row) const;
  Row undefined() const { return code_.undefined_row; }
  /// Rows that live from their first mention to their last.
  Rows temporaries(std::uint64_t count);
  /// Neighbouring rows that nothing else ever uses.
  Rows variable(std::uint64_t count);
  /// Makes a variable's row hold a constant's value from the start.
  void preset(Row row, Row constant);

  Op& emit(Op::Action action, Rows in, Rows out = {});
  /// Emits an op, and gives its results.
  Rows results_of(Op::Action action, Rows in, std::uint64_t count);
  Op& copy(Rows from, Rows to);
  /// The result of scalar arithmetic, which is a constant if its operands are.
  Row apply(const Arithmetic& arithmetic, Rows in);
  Row apply(Opcode opcode, shader::Scalar operand, shader::Scalar result, Rows in);

  Label new_label();
  void bind(Label label);
  void jump(Label label) { emit(ops::Branch{label}, {}); }
  /// Records that the block being built has code from this line.
  void note_line(const Place& place) { code_.lines.emplace_back(place, block_start_); }

  /// Turns labels into Pcs. Nothing may be emitted afterwards.
  void link();
  /// Gives the linked code, on its real rows.
  Code finish() &&;

 private:
  void grow(std::uint64_t by);
  Rows new_rows(std::uint64_t count, bool is_pinned);

  Code code_;
  OpId first_id_;
  Place place_;
  std::vector<bool> is_pinned_;
  std::map<std::uint64_t, Row> constants_;
  std::map<Row, std::uint64_t> values_;
  std::vector<Pc> labels_;
  Pc block_start_ = 0;
  std::uint64_t size_ = 0;  ///< Rows, and mentions of them
};

/// Scalar arithmetic on one type.
struct Math {
  Builder* builder;
  shader::Scalar type;

  template <class... Operands>
  Row operator()(Opcode opcode, Operands... in) const {
    return builder->apply(opcode, type, type, {in...});
  }
  Row test(Opcode opcode, Row a, Row b) const {
    return builder->apply(opcode, type, boolean, {a, b});
  }
  Row convert(Opcode opcode, Row value, shader::Scalar to) const {
    return builder->apply(opcode, type, to, {value});
  }
  /// The constant that is nearest to `value`.
  Row operator[](double value) const;
  Row dot(std::span<const Row> a, std::span<const Row> b) const;
};

}  // namespace vkbench::interpreter
