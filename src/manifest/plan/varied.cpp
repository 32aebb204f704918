#include "manifest/plan/varied.hpp"

#include <algorithm>
#include <bit>

#include "base/splitmix.hpp"

namespace vkbench::manifest {
namespace {

using Kind = shader::Scalar::Kind;

std::uint64_t steps_to_greatest(shader::Scalar type, std::optional<double> largest) {
  if (!type.is_real())
    return ~std::uint64_t{0} >> (64 - 8 * type.bytes + (type.kind == Kind::signed_integer ? 1 : 0));
  const RealTraits& traits = traits_of(type.format);
  if (traits.is_normalised())
    return traits.mask() >> (traits.kind == RealTraits::Kind::snorm ? 1 : 0);
  // The product of two of the defaults is still exact, but in the narrowest formats.
  const double usual = traits.width >= 32 ? 1024 : 16;
  return static_cast<std::uint64_t>(
      2 * std::min(largest.value_or(usual), range_of(type.format).second));
}

}  // namespace

VariedValues::VariedValues(shader::Scalar type, std::optional<double> largest)
    : type_(type),
      most_steps_(steps_to_greatest(type, largest)),
      is_signed_(type.is_real() ? range_of(type.format).first < 0
                                : type.kind == Kind::signed_integer) {}

std::uint64_t VariedValues::draw(std::uint64_t random) const {
  const std::uint64_t bits = splitmix64(random, 0);
  const std::uint64_t any = most_steps_ == UINT64_MAX ? bits : bits % (most_steps_ + 1);
  const bool is_negative = is_signed_ && (random & 1) != 0;
  // Of 32 values, 1 is zero, 1 is an extreme and 10 are uniform. The rest have any number of bits.
  const std::uint64_t bucket = (random >> 1) % 32;
  const std::uint64_t steps = bucket == 0   ? 0
                              : bucket == 1 ? most_steps_
                              : bucket < 12 ? any
                                            : any >> (random >> 8) % std::bit_width(most_steps_);
  if (!type_.is_real()) return is_negative ? ~steps : steps;
  const double size =
      static_cast<double>(steps) / (type_.is_normalised() ? static_cast<double>(most_steps_) : 2);
  // The value is never -0, which correct kernels differ over.
  return type_.encode(is_negative && steps != 0 ? -size : size);
}

}  // namespace vkbench::manifest
