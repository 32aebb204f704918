#include "manifest/plan/ranges.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/splitmix.hpp"
#include "data/parallel.hpp"

namespace vkbench::manifest {
namespace {

using shader::Field;
using Kind = shader::Scalar::Kind;

constexpr std::uint64_t rows_at_a_time = 1 << 18;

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

/// The values of `random = "varied"` for one type. A uniform range almost never gives zero, a small
/// value or an extreme, and those are where kernels go wrong.
class VariedValues {
 public:
  /// Reals are multiples of a half, up to `largest` in size, so that sums and products are exact.
  VariedValues(shader::Scalar type, std::optional<double> largest)
      : type_(type),
        most_steps_(steps_to_greatest(type, largest)),
        is_signed_(type.is_real() ? range_of(type.format).first < 0
                                  : type.kind == Kind::signed_integer) {}

  /// A value's bits, from 64 random ones.
  std::uint64_t draw(std::uint64_t random) const {
    const std::uint64_t bits = splitmix64(random, 0);
    const std::uint64_t any = most_steps_ == UINT64_MAX ? bits : bits % (most_steps_ + 1);
    const bool is_negative = is_signed_ && (random & 1) != 0;
    // Of 32 values, 1 is zero, 1 is an extreme and 10 are uniform. The rest have any bit width.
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

 private:
  shader::Scalar type_;
  std::uint64_t most_steps_;  ///< Steps from zero to the greatest value
  bool is_signed_;
};

/// The values from the least to the greatest.
class Range {
 public:
  Range(const Setting& source, shader::Scalar type, bool whole, const Scope& scope)
      : type_(type),
        whole_(whole),
        least_bits_(scope.bits(source, type, 0)),
        choices_(scope.bits(source, type, source.values.size() - 1) - least_bits_ + 1),
        least_(shader::as_real(scope.number(source, 0))),
        greatest_(shader::as_real(scope.number(source, source.values.size() - 1))) {
    if (whole && source.listed) {
      least_ = std::ceil(least_);
      greatest_ = std::floor(greatest_);
    }
    if (source.listed && (least_ > greatest_ || !std::isfinite(greatest_ - least_)))
      source.place.refuse(
          fmt::format("'{}' has no values to choose from; give the least one first", source.name));
    if (type.is_real() && !is_one_value()) step_ = std::max(widest_gap(), whole ? 1.0 : 0.0);
  }

  bool is_one_value() const { return choices_ == 1; }

  /// The standard's distributions are not used, since they differ from library to library.
  std::uint64_t draw(Generator& random) const {
    if (is_one_value()) return least_bits_;
    if (!type_.is_real()) return least_bits_ + (choices_ == 0 ? random() : random() % choices_);
    const double share = static_cast<double>(random() >> 11) * 0x1p-53;
    const double width = greatest_ - least_;
    // An explicit fma rounds alike on every processor.
    const double value =
        whole_ ? least_ + std::floor(share * (width + 1)) : std::fma(share, width, least_);
    return type_.encode(std::min(value, greatest_));
  }

  // These two number evenly spaced values, from 0, all of which the type tells apart.
  std::uint64_t last_step() const {
    if (step_ == 0) return choices_ - 1;
    return static_cast<std::uint64_t>(
        std::max(std::floor(greatest_ / step_) - std::ceil(least_ / step_), 0.0));
  }
  std::uint64_t at_step(std::uint64_t number) const {
    if (step_ == 0) return least_bits_ + number;
    return type_.encode((std::ceil(least_ / step_) + static_cast<double>(number)) * step_);
  }

 private:
  double widest_gap() const {
    const Real furthest = Real::nearest(std::max(-least_, greatest_), type_.format);
    const std::int64_t rank = std::max<std::int64_t>(furthest.rank(), 1);
    return Real::of_rank(rank, type_.format).value() -
           Real::of_rank(rank - 1, type_.format).value();
  }

  shader::Scalar type_;
  bool whole_;
  std::uint64_t least_bits_;
  std::uint64_t choices_;  ///< How many integers are in the range; 0 for all 2^64
  double least_;
  double greatest_;
  double step_ = 0;  ///< Only for reals
};

/// Where a random permutation of 0 to `last` puts `number`. It is a Feistel network, which is
/// applied again until it lands in the range.
std::uint64_t permuted(std::uint64_t number, std::uint64_t last, std::uint64_t key) {
  const auto half = static_cast<int>(std::bit_width(last) + 1) / 2;
  const std::uint64_t mask = (std::uint64_t{1} << half) - 1;
  do {
    std::uint64_t left = number >> half, right = number & mask;
    for (std::uint64_t round = 0; round < 6; ++round)
      left = std::exchange(right, left ^ (splitmix64(key + round, right) & mask));
    number = left << half | right;
  } while (number > last);
  return number;
}

std::uint64_t rows_of(const Field& field, std::uint64_t size) {
  return field.axes.empty() ? 1 : field.length(field.axes.front(), size);
}

/// Calls `visit(part, first_row)` for runs of a field's rows, on several threads.
template <class Visit>
void for_each_part(const Field& field, std::uint64_t size, const Visit& visit) {
  if (rows_of(field, size) <= rows_at_a_time) return visit(field, 0);
  const auto visit_rows = [&](std::uint64_t first, std::uint64_t count) {
    Field part = field;
    part.offset += first * part.axes.front().stride;
    part.axes.front().count = count;
    visit(part, first);
  };
  for_each_chunk(rows_of(field, size), visit_rows, rows_at_a_time);
}

/// `draw_one` takes `draws` numbers from its generator.
Draw in_order(std::uint64_t draws, auto draw_one) {
  return [=](const Field& field, Generator& random, std::span<std::byte> bytes) {
    const std::uint64_t rows = rows_of(field, bytes.size());
    std::vector<Generator> generators;
    for (std::uint64_t row = 0; row < rows; row += rows_at_a_time) {
      generators.push_back(random);
      random.discard(std::min(rows_at_a_time, rows - row) * draws *
                     (field.count(bytes.size()) / rows));
    }
    for_each_part(field, bytes.size(), [&](const Field& part, std::uint64_t first_row) {
      part.for_each(bytes.size(), [&](std::uint64_t at) {
        field.type.store(bytes, at, draw_one(generators[first_row / rows_at_a_time]));
      });
    });
  };
}

}  // namespace

Draw draw_uniform(const Setting& source, shader::Scalar type, bool whole, const Scope& scope) {
  const Range range(source, type, whole, scope);
  return in_order(range.is_one_value() ? 0 : 1, std::bind_front(&Range::draw, range));
}

Draw draw_distinct(const Setting& source, const Field& field, std::uint64_t count, bool whole,
                   const Scope& scope) {
  const Range range(source, field.type, whole, scope);
  if (count - 1 > range.last_step())
    source.place.refuse(fmt::format(
        "'distinct' needs {} different values for '{}', and this range has {} of {}; widen it{}",
        count, field.name, range.last_step() + 1, field.type.name(),
        field.type.is_real() && !whole ? ", or use a wider type" : ""));
  return [range, count](const Field& drawn, Generator& random, std::span<std::byte> bytes) {
    const std::uint64_t key = random();
    const std::uint64_t last = range.last_step();
    for_each_part(drawn, bytes.size(), [&](const Field& part, std::uint64_t first_row) {
      std::uint64_t next = first_row * (count / rows_of(drawn, bytes.size()));
      part.for_each(bytes.size(), [&](std::uint64_t at) {
        drawn.type.store(bytes, at, range.at_step(permuted(next++, last, key)));
      });
    });
  };
}

Draw draw_varied(const Varied& varied, shader::Scalar type) {
  return in_order(1, [values = VariedValues(type, varied.largest)](Generator& random) {
    return values.draw(random());
  });
}

}  // namespace vkbench::manifest
