// How undefined bits pass through arithmetic.

#include "interpreter/code/operation.hpp"

namespace vkbench::interpreter {
namespace {

constexpr std::uint64_t every_bit = ~std::uint64_t{0};

std::uint64_t spoilt_bits(const Arithmetic& arithmetic, const std::array<Datum, 3>& operands) {
  const auto& [a, b, c] = operands;
  const std::uint64_t in_a = a.undefined.bits & low_bits(arithmetic.signature.bits);
  const std::uint64_t in_b = b.undefined.bits;
  const std::uint64_t in_either = in_a | in_b;
  switch (arithmetic.operation->spread) {
    using enum Operation::Spread;
    case product:
      if ((a.value | in_a) == 0 || (b.value | in_b) == 0) return 0;
      [[fallthrough]];
    case upward: return in_either | -in_either;
    case in_place: return in_either;
    case both: return in_either & (a.value | in_a) & (b.value | in_b);
    case either: return in_either & (~a.value | in_a) & (~b.value | in_b);
    case moved:
      if (b.undefined || c.undefined) break;
      return arithmetic.operation->evaluate({in_a, b.value, c.value}, arithmetic.signature);
    case chosen:
      if (in_a != 0) return (b.value ^ c.value) | in_b | c.undefined.bits;
      return a.value != 0 ? in_b : c.undefined.bits;
    case all: break;
  }
  return every_bit;
}

Origin origin_among(const std::array<Datum, 3>& operands, Operation::Spread spread) {
  using enum Operation::Spread;
  const auto& [a, b, c] = operands;
  const bool takes_c = spread == chosen ? a.value == 0 : !b.undefined;
  Origin origin = (a.undefined ? a : takes_c ? c : b).undefined.origin;
  origin.is_computed |= spread != both && spread != either && (spread != chosen || a.undefined);
  return origin;
}

}  // namespace

Datum Arithmetic::operator()(const std::array<Datum, 3>& operands, OpId op) const {
  const auto& [a, b, c] = operands;
  const Operation::Values values{a.value, b.value, c.value};
  const std::uint64_t mask = low_bits(signature.result_bits);
  Datum result{operation->evaluate(values, signature)};
  if (const auto cause = operation->fault ? operation->fault(values, signature) : std::nullopt) {
    // An operand that is itself undefined is the better clue, but any dividend does for zero.
    const bool is_sure = cause == Cause::division_by_zero || cause == Cause::shift || !a.undefined;
    if (is_sure && !b.undefined && !c.undefined) return {result.value, {mask, {op, *cause, true}}};
  }
  if (!a.undefined && !b.undefined && !c.undefined) return result;
  result.undefined = {spoilt_bits(*this, operands) & mask,
                      origin_among(operands, operation->spread)};
  if (result.undefined.origin.op == 0) result.undefined.origin.op = op;
  return result;
}

}  // namespace vkbench::interpreter
