#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <array>
#include <span>

#include "interpreter/code/undefined.hpp"
#include "shader/scalar.hpp"
#include "shader/words.hpp"

// Arithmetic on scalars. Lowering builds all other arithmetic from it.
namespace vkbench::interpreter {

/// An invocation's index in its workgroup.
using Lane = std::uint16_t;
using Lanes = std::span<const Lane>;  ///< In rising order, and never empty

template <class Visit>
void for_each_lane(Lanes lanes, const Visit& visit) {
  const std::size_t end = lanes.back() + std::size_t{1};
  if (end - lanes.front() == lanes.size())
    for (std::size_t lane = lanes.front(); lane < end; ++lane) visit(lane);
  else
    for (const Lane lane : lanes) visit(lane);
}

/// Steps of larger operations, for which SPIR-V has no instruction.
enum class Helper : std::uint8_t {
  field_mask,     ///< `b` one bits, from bit `a` up
  shift_out,      ///< A left shift by any count
  unsigned_high,  ///< The upper half of a product, like the next
  signed_high,
  unsigned_saturating_add,
  signed_saturating_add,
  fraction,  ///< With the operand's sign
  mantissa,
  exponent,
  round_by_mode,  ///< FConvert, with an SpvFPRoundingMode in `b`
  ballot_bit,     ///< `a`, which is undefined unless `b` is true
};

struct Opcode {
  constexpr Opcode(SpvOp op) : number(op) {}
  constexpr Opcode(GLSLstd450 function) : number(0x10000 + function) {}
  constexpr Opcode(Helper helper) : number(0x20000 + static_cast<std::uint32_t>(helper)) {}
  auto operator<=>(const Opcode&) const = default;

  std::uint32_t number;
};

constexpr std::uint8_t bits_of(shader::Scalar type) {
  return type.kind == shader::Scalar::Kind::boolean ? 1 : static_cast<std::uint8_t>(8 * type.bytes);
}

/// The types of an operation's first operand and of its result.
struct Signature {
  std::uint8_t bits;
  std::uint8_t result_bits;
  RealFormat format;
  RealFormat result_format;
};

struct Operation {
  /// Which bits of the result an undefined bit of an operand spoils.
  enum class Spread : std::uint8_t { all, upward, product, in_place, moved, both, either, chosen };
  using Values = std::array<std::uint64_t, 3>;
  using Columns = std::array<const std::uint64_t*, 3>;

  std::uint64_t (*evaluate)(const Values&, Signature);
  /// The same for many lanes at once; null if the operation is rare.
  void (*evaluate_lanes)(Lanes, std::uint64_t* results, Columns, Signature) = nullptr;
  Spread spread = Spread::all;
  /// Says why operands are outside the domain; null if none are.
  std::optional<Cause> (*fault)(const Values&, Signature) = nullptr;
  bool (*any_fault)(Lanes, Columns, Signature) = nullptr;
};

/// An operation on given types.
struct Arithmetic {
  /// Empty if the opcode is not one on scalars.
  static std::optional<Arithmetic> find(Opcode opcode, shader::Scalar operand,
                                        shader::Scalar result);

  /// The result, with what is undefined of it. `op` is the origin of whatever starts here.
  Datum operator()(const std::array<Datum, 3>& operands, OpId op) const;

  const Operation* operation;
  Signature signature;
};

}  // namespace vkbench::interpreter
