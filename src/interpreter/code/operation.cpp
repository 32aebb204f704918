#include "interpreter/code/operation.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numbers>

namespace vkbench::interpreter {
namespace {

using Spread = Operation::Spread;
using Fault = std::optional<Cause>;
__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

/// An operation's operands as bits.
struct Bits {
  std::uint64_t a, b, c;
  Signature types;

  std::int64_t sa() const { return sign_extended(a, types.bits); }
  std::int64_t sb() const { return sign_extended(b, types.bits); }
  std::int64_t sc() const { return sign_extended(c, types.bits); }
  std::int64_t greatest() const { return static_cast<std::int64_t>(low_bits(types.bits - 1)); }
  double real(std::uint64_t bits) const { return Real{bits, types.format}.value(); }
  std::uint64_t rounded(double value) const {
    return Real::nearest(value, types.result_format).bits;
  }
};

template <class F>
std::uint64_t evaluate_one(const Operation::Values& values, Signature types) {
  return static_cast<std::uint64_t>(F{}(Bits{values[0], values[1], values[2], types})) &
         low_bits(types.result_bits);
}

template <class F>
void evaluate_many(Lanes lanes, std::uint64_t* results, Operation::Columns columns,
                   Signature types) {
  for_each_lane(lanes, [=](std::size_t lane) {
    results[lane] = evaluate_one<F>({columns[0][lane], columns[1][lane], columns[2][lane]}, types);
  });
}

template <class F>
Operation with_fault(F /*fault*/, Operation operation) {
  operation.fault = [](const Operation::Values& values, Signature types) {
    return F{}(Bits{values[0], values[1], values[2], types});
  };
  operation.any_fault = [](Lanes lanes, Operation::Columns in, Signature types) {
    bool any = false;
    for (const Lane lane : lanes)
      any |= F{}(Bits{in[0][lane], in[1][lane], in[2][lane], types}).has_value();
    return any;
  };
  return operation;
}

template <class F>
Operation common(F /*function*/, Spread spread = Spread::all) {
  return {evaluate_one<F>, evaluate_many<F>, spread};
}
template <class F>
Operation rare(F /*function*/, Spread spread = Spread::all) {
  return {evaluate_one<F>, nullptr, spread};
}

template <Cause Why, class IsOutside>
struct Because {
  Fault operator()(Bits x) const { return IsOutside{}(x) ? Fault(Why) : std::nullopt; }
};
template <Cause Why, class IsOutside>
Operation unless(IsOutside /*test*/, Operation operation) {
  return with_fault(Because<Why, IsOutside>{}, operation);
}

template <class F, class Decode>
auto call_with_reals(Bits x, Decode decode) {
  using T = decltype(decode(x.a));
  if constexpr (std::is_invocable_v<F, T>)
    return F{}(decode(x.a));
  else if constexpr (std::is_invocable_v<F, T, T>)
    return F{}(decode(x.a), decode(x.b));
  else
    return F{}(decode(x.a), decode(x.b), decode(x.c));
}

/// Works in doubles, which have digits enough to round rightly to any shorter format.
template <class F>
struct OnReals {
  std::uint64_t operator()(Bits x) const {
    const auto result = call_with_reals<F>(x, [x](std::uint64_t bits) { return x.real(bits); });
    if constexpr (std::is_same_v<decltype(result), const bool>)
      return result;
    else
      return x.rounded(result);
  }
};

template <class F>
struct OnFloats {
  std::uint64_t operator()(Bits x) const {
    const auto result = call_with_reals<F>(x, [](std::uint64_t bits) {
      return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    });
    if constexpr (std::is_same_v<decltype(result), const bool>)
      return result;
    else
      return std::bit_cast<std::uint32_t>(result);
  }
};

struct Table {
  std::map<Opcode, Operation> any;
  std::map<Opcode, Operation> for_floats;  ///< Quicker ones, for 32-bit reals

  void add(Opcode opcode, const Operation& operation) { any.emplace(opcode, operation); }
  template <class F>
  void add_real(Opcode opcode, F /*function*/) {
    add(opcode, rare(OnReals<F>{}));
  }
  template <Cause Why, class F, class IsOutside>
  void add_real(Opcode opcode, F /*function*/, IsOutside /*test*/) {
    add(opcode, unless<Why>(OnReals<IsOutside>{}, rare(OnReals<F>{})));
  }
  template <class F>
  void add_common_real(Opcode opcode, F function) {
    add_real(opcode, function);
    for_floats.emplace(opcode, common(OnFloats<F>{}));
  }
  void alias(Opcode opcode, Opcode same) {
    add(opcode, any.at(same));
    if (for_floats.contains(same)) for_floats.emplace(opcode, for_floats.at(same));
  }
};

struct SignedDivision {
  Fault operator()(Bits x) const {
    if (x.b == 0) return Cause::division_by_zero;
    return x.sb() == -1 && x.sa() == -x.greatest() - 1 ? Fault(Cause::division_overflow)
                                                       : std::nullopt;
  }
};
struct SignedRemainder {
  Fault operator()(Bits x) const {
    if (const Fault fault = SignedDivision{}(x)) return fault;
    return x.sa() < 0 || x.sb() < 0 ? Fault(Cause::negative_remainder) : std::nullopt;
  }
};

void add_division(Table& table) {
  const auto by_zero = [](Bits x) { return x.b == 0; };
  constexpr Cause zero = Cause::division_by_zero;
  table.add(SpvOpUDiv, unless<zero>(by_zero, common([](Bits x) { return x.b ? x.a / x.b : 0; })));
  table.add(SpvOpUMod, unless<zero>(by_zero, common([](Bits x) { return x.b ? x.a % x.b : 0; })));
  table.add(SpvOpSDiv, with_fault(SignedDivision{}, rare([](Bits x) {
                                    return SignedDivision{}(x) ? 0 : x.sa() / x.sb();
                                  })));
  table.add(SpvOpSRem, with_fault(SignedRemainder{}, rare([](Bits x) {
                                    return SignedDivision{}(x) ? 0 : x.sa() % x.sb();
                                  })));
  table.add(SpvOpSMod, with_fault(SignedRemainder{}, rare([](Bits x) {
                                    const std::int64_t rest =
                                        SignedDivision{}(x) ? 0 : x.sa() % x.sb();
                                    return rest != 0 && (rest ^ x.sb()) < 0 ? rest + x.sb() : rest;
                                  })));
}

void add_integers(Table& table) {
  using enum Spread;
  table.add(SpvOpIAdd, common([](Bits x) { return x.a + x.b; }, upward));
  table.add(SpvOpISub, common([](Bits x) { return x.a - x.b; }, upward));
  table.add(SpvOpIMul, common([](Bits x) { return x.a * x.b; }, product));
  table.add(SpvOpSNegate, rare([](Bits x) { return -x.a; }, upward));
  table.add(SpvOpUConvert, common([](Bits x) { return x.a; }, moved));
  table.add(SpvOpSConvert, common([](Bits x) { return x.sa(); }, moved));
  table.add(SpvOpSelect, common([](Bits x) { return x.a ? x.b : x.c; }, chosen));
  table.add(SpvOpIEqual, common([](Bits x) { return x.a == x.b; }));
  table.add(SpvOpINotEqual, common([](Bits x) { return x.a != x.b; }));
  table.add(SpvOpULessThan, common([](Bits x) { return x.a < x.b; }));
  table.add(SpvOpULessThanEqual, common([](Bits x) { return x.a <= x.b; }));
  table.add(SpvOpUGreaterThan, common([](Bits x) { return x.a > x.b; }));
  table.add(SpvOpUGreaterThanEqual, common([](Bits x) { return x.a >= x.b; }));
  table.add(SpvOpSLessThan, common([](Bits x) { return x.sa() < x.sb(); }));
  table.add(SpvOpSLessThanEqual, rare([](Bits x) { return x.sa() <= x.sb(); }));
  table.add(SpvOpSGreaterThan, rare([](Bits x) { return x.sa() > x.sb(); }));
  table.add(SpvOpSGreaterThanEqual, rare([](Bits x) { return x.sa() >= x.sb(); }));
  table.alias(SpvOpLogicalEqual, SpvOpIEqual);
  table.alias(SpvOpLogicalNotEqual, SpvOpINotEqual);

  table.add(GLSLstd450UMin, common([](Bits x) { return std::min(x.a, x.b); }));
  table.add(GLSLstd450UMax, common([](Bits x) { return std::max(x.a, x.b); }));
  table.add(GLSLstd450SMin, rare([](Bits x) { return std::min(x.sa(), x.sb()); }));
  table.add(GLSLstd450SMax, rare([](Bits x) { return std::max(x.sa(), x.sb()); }));
  table.add(GLSLstd450UClamp, unless<Cause::crossed_bounds>(
                                  [](Bits x) { return x.b > x.c; },
                                  rare([](Bits x) { return std::min(std::max(x.a, x.b), x.c); })));
  table.add(GLSLstd450SClamp,
            unless<Cause::crossed_bounds>([](Bits x) { return x.sb() > x.sc(); }, rare([](Bits x) {
                                            return std::min(std::max(x.sa(), x.sb()), x.sc());
                                          })));
  table.add(GLSLstd450SAbs, rare([](Bits x) { return x.sa() < 0 ? -x.a : x.a; }));
  table.add(GLSLstd450SSign, rare([](Bits x) { return std::clamp<std::int64_t>(x.sa(), -1, 1); }));
  table.add(Helper::unsigned_high,
            rare([](Bits x) { return UnsignedWide{x.a} * x.b >> x.types.bits; }));
  table.add(Helper::signed_high,
            rare([](Bits x) { return Wide{x.sa()} * x.sb() >> x.types.bits; }));
  table.add(Helper::unsigned_saturating_add,
            rare([](Bits x) { return std::min<Wide>(Wide{x.a} + x.b, low_bits(x.types.bits)); }));
  table.add(Helper::signed_saturating_add, rare([](Bits x) {
              return std::clamp<Wide>(Wide{x.sa()} + x.sb(), -x.greatest() - 1, x.greatest());
            }));
  table.add(Helper::ballot_bit, unless<Cause::outside_ballot>([](Bits x) { return x.b == 0; },
                                                              rare([](Bits x) { return x.a; })));
}

int highest_bit(std::uint64_t value) { return 63 - std::countl_zero(value); }

bool passes_end(std::uint64_t offset, std::uint64_t count, std::uint64_t width) {
  return offset > width || count > width - offset;
}

void add_bitwise(Table& table) {
  using enum Spread;
  table.add(SpvOpBitwiseAnd, common([](Bits x) { return x.a & x.b; }, both));
  table.add(SpvOpBitwiseOr, common([](Bits x) { return x.a | x.b; }, either));
  table.add(SpvOpBitwiseXor, common([](Bits x) { return x.a ^ x.b; }, in_place));
  table.add(SpvOpNot, common([](Bits x) { return ~x.a; }, in_place));
  table.alias(SpvOpLogicalAnd, SpvOpBitwiseAnd);
  table.alias(SpvOpLogicalOr, SpvOpBitwiseOr);
  table.alias(SpvOpLogicalNot, SpvOpNot);

  const auto shift = [](auto function) {
    return unless<Cause::shift>([](Bits x) { return x.b >= x.types.bits; },
                                common(function, moved));
  };
  table.add(SpvOpShiftLeftLogical, shift([](Bits x) { return x.a << (x.b & (x.types.bits - 1)); }));
  table.add(SpvOpShiftRightLogical,
            shift([](Bits x) { return x.a >> (x.b & (x.types.bits - 1)); }));
  table.add(SpvOpShiftRightArithmetic,
            shift([](Bits x) { return x.sa() >> (x.b & (x.types.bits - 1)); }));
  table.add(Helper::shift_out, rare([](Bits x) { return x.b < 64 ? x.a << x.b : 0; }, moved));

  const auto extract = [](auto function) {
    return unless<Cause::bit_field>([](Bits x) { return passes_end(x.b, x.c, x.types.bits); },
                                    rare(function, moved));
  };
  table.add(SpvOpBitFieldUExtract, extract([](Bits x) { return x.a >> x.b % 64 & low_bits(x.c); }));
  table.add(SpvOpBitFieldSExtract, extract([](Bits x) {
              const auto count = static_cast<int>(std::min<std::uint64_t>(x.c, 64));
              return count == 0 ? 0 : sign_extended(x.a >> x.b % 64, count);
            }));
  table.add(Helper::field_mask,
            unless<Cause::bit_field>([](Bits x) { return passes_end(x.a, x.b, x.types.bits); },
                                     rare([](Bits x) { return low_bits(x.b) << x.a % 64; })));
  const auto reverse = [](Bits x) {
    std::uint64_t reversed = 0;
    for (int bit = 0; bit < x.types.bits; ++bit) reversed = reversed << 1 | (x.a >> bit & 1);
    return reversed;
  };
  table.add(SpvOpBitReverse, rare(reverse, moved));
  table.add(SpvOpBitCount, rare([](Bits x) { return std::popcount(x.a); }));
  table.add(GLSLstd450FindILsb, rare([](Bits x) { return highest_bit(x.a & -x.a); }));
  table.add(GLSLstd450FindUMsb, rare([](Bits x) { return highest_bit(x.a); }));
  table.add(GLSLstd450FindSMsb, rare([](Bits x) { return highest_bit(x.sa() ^ x.sa() >> 63); }));
}

bool fits_signed(Bits x) {
  const double whole = std::trunc(x.real(x.a));
  const double bound = std::ldexp(1, x.types.result_bits - 1);
  return whole >= -bound && whole < bound;
}
bool fits_unsigned(Bits x) {
  const double value = x.real(x.a);
  return value > -1 && value < std::ldexp(1, x.types.result_bits);
}

/// A 64-bit integer would be rounded twice on its way through a double.
std::uint64_t real_from(auto whole, Bits x) {
  return x.rounded(x.types.result_format == RealFormat::f32 ? static_cast<float>(whole)
                                                            : static_cast<double>(whole));
}

std::uint64_t rounded_by_mode(Bits x) {
  const double exact = x.real(x.a);
  const Real nearest = Real::nearest(exact, x.types.result_format);
  const bool goes_up = x.b == SpvFPRoundingModeRTP || (x.b == SpvFPRoundingModeRTZ && exact < 0);
  const bool overshot = goes_up ? nearest.value() < exact : nearest.value() > exact;
  if (x.b == SpvFPRoundingModeRTE || !overshot) return nearest.bits;
  return goes_up == (exact > 0) ? nearest.bits + 1 : nearest.bits - 1;
}

void add_conversions(Table& table) {
  table.add(SpvOpConvertFToS,
            unless<Cause::conversion>([](Bits x) { return !fits_signed(x); }, rare([](Bits x) {
                                        return static_cast<std::int64_t>(
                                            fits_signed(x) ? x.real(x.a) : 0);
                                      })));
  table.add(SpvOpConvertFToU,
            unless<Cause::conversion>([](Bits x) { return !fits_unsigned(x); }, rare([](Bits x) {
                                        return static_cast<std::uint64_t>(
                                            fits_unsigned(x) ? x.real(x.a) : 0);
                                      })));
  table.add(SpvOpConvertSToF, rare([](Bits x) { return real_from(x.sa(), x); }));
  table.add(SpvOpConvertUToF, rare([](Bits x) { return real_from(x.a, x); }));
  table.add_real(SpvOpFConvert, [](double a) { return a; });
  table.add(Helper::round_by_mode, rare([](Bits x) { return rounded_by_mode(x); }));
  table.add_real(SpvOpQuantizeToF16, [](double a) {
    const double half = Real::nearest(a, RealFormat::f16).value();
    return std::abs(half) < 0x1p-14 ? std::copysign(0.0, a) : half;
  });
  table.add(GLSLstd450Ldexp, rare([](Bits x) {  // Lowering has made the exponent 32 bits wide
              return x.rounded(std::ldexp(x.real(x.a), static_cast<std::int32_t>(x.b)));
            }));
  table.add_real(Helper::fraction, [](double a) {
    double whole = 0;
    return std::modf(a, &whole);
  });
  table.add_real(Helper::mantissa, [](double a) {
    int exponent = 0;
    return std::frexp(a, &exponent);
  });
  table.add(Helper::exponent, rare([](Bits x) {
              int exponent = 0;
              std::frexp(x.real(x.a), &exponent);
              return exponent;
            }));
}

void add_real_arithmetic(Table& table) {
  table.add_common_real(SpvOpFAdd, [](auto a, auto b) { return a + b; });
  table.add_common_real(SpvOpFSub, [](auto a, auto b) { return a - b; });
  table.add_common_real(SpvOpFMul, [](auto a, auto b) { return a * b; });
  table.add_common_real(SpvOpFDiv, [](auto a, auto b) { return a / b; });
  table.add_common_real(SpvOpFNegate, [](auto a) { return -a; });
  table.add_common_real(GLSLstd450Fma, [](auto a, auto b, auto c) { return std::fma(a, b, c); });
  table.add_common_real(GLSLstd450FAbs, [](auto a) { return std::abs(a); });
  table.add_common_real(GLSLstd450FMin,
                        [](auto a, auto b) { return b < a || std::isnan(a) ? b : a; });
  table.add_common_real(GLSLstd450FMax,
                        [](auto a, auto b) { return b > a || std::isnan(a) ? b : a; });
  table.add_real<Cause::crossed_bounds>(
      GLSLstd450FClamp, [](double a, double b, double c) { return std::fmin(std::fmax(a, b), c); },
      [](double /*a*/, double b, double c) { return b > c; });
  table.alias(GLSLstd450NMin, GLSLstd450FMin);
  table.alias(GLSLstd450NMax, GLSLstd450FMax);
  table.alias(GLSLstd450NClamp, GLSLstd450FClamp);
  const auto by_zero = [](double /*a*/, double b) { return b == 0; };
  table.add_real<Cause::real_remainder>(
      SpvOpFRem, [](double a, double b) { return std::fmod(a, b); }, by_zero);
  table.add_real<Cause::real_remainder>(
      SpvOpFMod, [](double a, double b) { return a - b * std::floor(a / b); }, by_zero);

  table.add_real(GLSLstd450RoundEven, [](double a) {  // Whatever the host's rounding mode
    return std::isfinite(a) ? std::copysign(a - std::remainder(a, 1), a) : a;
  });
  table.alias(GLSLstd450Round, GLSLstd450RoundEven);
  table.add_real(GLSLstd450Trunc, [](double a) { return std::trunc(a); });
  table.add_real(GLSLstd450Floor, [](double a) { return std::floor(a); });
  table.add_real(GLSLstd450Ceil, [](double a) { return std::ceil(a); });
  table.add_real(GLSLstd450Fract, [](double a) { return a - std::floor(a); });
  table.add_real(GLSLstd450FSign, [](double a) { return a == 0 ? a : std::copysign(1.0, a); });
  table.add_real(GLSLstd450Step, [](double edge, double x) { return x < edge ? 0.0 : 1.0; });
  table.add_real(GLSLstd450FMix, [](double a, double b, double t) { return a * (1 - t) + b * t; });
  table.add_real<Cause::crossed_bounds>(
      GLSLstd450SmoothStep,
      [](double low, double high, double x) {
        const double t = std::fmin(std::fmax((x - low) / (high - low), 0), 1);
        return t * t * (3 - 2 * t);
      },
      [](double low, double high) { return low >= high; });
}

void add_real_comparisons(Table& table) {
  table.add_real(SpvOpIsNan, [](double a) { return std::isnan(a); });
  table.add_real(SpvOpIsInf, [](double a) { return std::isinf(a); });
  table.add_common_real(SpvOpFOrdEqual, [](auto a, auto b) { return a == b; });
  table.add_common_real(SpvOpFUnordNotEqual, [](auto a, auto b) { return a != b; });
  table.add_common_real(SpvOpFOrdLessThan, [](auto a, auto b) { return a < b; });
  table.add_common_real(SpvOpFOrdGreaterThan, [](auto a, auto b) { return a > b; });
  table.add_common_real(SpvOpFOrdLessThanEqual, [](auto a, auto b) { return a <= b; });
  table.add_common_real(SpvOpFOrdGreaterThanEqual, [](auto a, auto b) { return a >= b; });
  table.add_real(SpvOpFOrdNotEqual, [](double a, double b) { return std::islessgreater(a, b); });
  table.add_real(SpvOpFUnordEqual, [](double a, double b) { return !std::islessgreater(a, b); });
  table.add_real(SpvOpFUnordLessThan, [](double a, double b) { return !(a >= b); });
  table.add_real(SpvOpFUnordGreaterThan, [](double a, double b) { return !(a <= b); });
  table.add_real(SpvOpFUnordLessThanEqual, [](double a, double b) { return !(a > b); });
  table.add_real(SpvOpFUnordGreaterThanEqual, [](double a, double b) { return !(a < b); });
}

void add_functions(Table& table) {
  using enum Cause;
  using std::numbers::pi;
  const auto past_one = [](double a) { return std::abs(a) > 1; };
  const auto not_positive = [](double a) { return a <= 0; };
  table.add_real(GLSLstd450Radians, [](double a) { return a * pi / 180; });
  table.add_real(GLSLstd450Degrees, [](double a) { return a * 180 / pi; });
  table.add_real(GLSLstd450Sin, [](double a) { return std::sin(a); });
  table.add_real(GLSLstd450Cos, [](double a) { return std::cos(a); });
  table.add_real(GLSLstd450Tan, [](double a) { return std::tan(a); });
  table.add_real(GLSLstd450Atan, [](double a) { return std::atan(a); });
  table.add_real(GLSLstd450Sinh, [](double a) { return std::sinh(a); });
  table.add_real(GLSLstd450Cosh, [](double a) { return std::cosh(a); });
  table.add_real(GLSLstd450Tanh, [](double a) { return std::tanh(a); });
  table.add_real(GLSLstd450Asinh, [](double a) { return std::asinh(a); });
  table.add_real(GLSLstd450Exp, [](double a) { return std::exp(a); });
  table.add_real(GLSLstd450Exp2, [](double a) { return std::exp2(a); });
  table.add_real<inverse_trigonometry>(
      GLSLstd450Asin, [](double a) { return std::asin(a); }, past_one);
  table.add_real<inverse_trigonometry>(
      GLSLstd450Acos, [](double a) { return std::acos(a); }, past_one);
  table.add_real<inverse_trigonometry>(
      GLSLstd450Acosh, [](double a) { return std::acosh(a); }, [](double a) { return a < 1; });
  table.add_real<inverse_trigonometry>(
      GLSLstd450Atanh, [](double a) { return std::atanh(a); },
      [](double a) { return std::abs(a) >= 1; });
  table.add_real<inverse_trigonometry>(
      GLSLstd450Atan2, [](double y, double x) { return std::atan2(y, x); },
      [](double y, double x) { return y == 0 && x == 0; });
  table.add_real<power>(
      GLSLstd450Pow, [](double a, double b) { return std::pow(a, b); },
      [](double a, double b) { return a < 0 || (a == 0 && b <= 0); });
  table.add_real<logarithm>(GLSLstd450Log, [](double a) { return std::log(a); }, not_positive);
  table.add_real<logarithm>(GLSLstd450Log2, [](double a) { return std::log2(a); }, not_positive);
  table.add_real<root>(
      GLSLstd450Sqrt, [](double a) { return std::sqrt(a); }, [](double a) { return a < 0; });
  table.add_real<root>(
      GLSLstd450InverseSqrt, [](double a) { return 1 / std::sqrt(a); }, not_positive);
}

const Table& operations() {
  static const Table all = [] {
    Table table;
    for (const auto add : {add_integers, add_division, add_bitwise, add_conversions,
                           add_real_arithmetic, add_real_comparisons, add_functions})
      add(table);
    return table;
  }();
  return all;
}

}  // namespace

std::optional<Arithmetic> Arithmetic::find(Opcode opcode, shader::Scalar operand,
                                           shader::Scalar result) {
  const Table& table = operations();
  const bool is_quick = operand.format == RealFormat::f32 && table.for_floats.contains(opcode);
  const std::map<Opcode, Operation>& known = is_quick ? table.for_floats : table.any;
  const auto found = known.find(opcode);
  if (found == known.end()) return std::nullopt;
  return Arithmetic{&found->second,
                    {bits_of(operand), bits_of(result), operand.format, result.format}};
}

}  // namespace vkbench::interpreter
