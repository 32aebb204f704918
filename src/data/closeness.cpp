#include "data/closeness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace vkbench {
namespace {

std::uint64_t ulp_distance(Real one, Real other) {
  const auto [low, high] = std::minmax({one.rank(), other.rank()});
  return static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
}

bool is_all_floats(const RealMap& map) {
  for (std::size_t pair = 0; pair < map.repeated.size(); pair += 2)
    if (map.repeated[pair] != 4) return false;
  return map.leading.empty();
}

/// The fast path of forgive() for f32, with no branch to mispredict. It leaves out NaNs, steps
/// across zero, and a value right on the relative bound.
void forgive_most_floats(const Tolerance& tolerance, std::span<const std::uint32_t> expected,
                         std::span<std::uint32_t> actual) {
  constexpr std::uint32_t infinity = 0x7f800000;
  const auto most_steps =
      static_cast<std::uint32_t>(std::min<std::uint64_t>(tolerance.ulp.value_or(0), infinity));
  const double widest_gap = tolerance.absolute.value_or(-1);
  const double relative = tolerance.relative.value_or(0);
  for (std::size_t at = 0; at < actual.size(); ++at) {
    const std::uint32_t right = expected[at];
    const std::uint32_t given = actual[at];
    const auto [low, high] = std::minmax({right, given});
    const bool in_steps =
        ((low ^ high) >> 31 == 0) & ((high & ~0x80000000) < infinity) & (high - low <= most_steps);
    const double gap = std::abs(double{std::bit_cast<float>(right)} - std::bit_cast<float>(given));
    const bool in_proportion = gap < relative * std::abs(std::bit_cast<float>(right));
    actual[at] = (in_steps | (gap <= widest_gap) | in_proportion) ? right : given;
  }
}

}  // namespace

Deviation Deviation::between(Real expected, Real actual) {
  if (expected.bits != actual.bits && traits_of(expected.format).is_integer())
    return {HUGE_VAL, static_cast<double>(ulp_distance(expected, actual)), HUGE_VAL};
  const double right = expected.value();
  const double given = actual.value();
  if (right == given || (std::isnan(right) && std::isnan(given))) return {};
  if (!std::isfinite(right) || !std::isfinite(given)) return {HUGE_VAL, HUGE_VAL, HUGE_VAL};
  const double gap = std::abs(right - given);
  return {static_cast<double>(ulp_distance(expected, actual)), gap, gap / std::abs(right)};
}

double Deviation::share_of(const Tolerance& tolerance) const {
  if (ulp == 0) return 0;
  return std::min({ulp / static_cast<double>(tolerance.ulp.value_or(0)),
                   absolute / tolerance.absolute.value_or(0),
                   relative / tolerance.relative.value_or(0)});
}

bool is_close(const Tolerance& tolerance, Real expected, Real actual) {
  if (expected.bits == actual.bits) return true;
  if (tolerance.exact()) return false;
  if (traits_of(expected.format).is_integer())
    return static_cast<double>(ulp_distance(expected, actual)) <= tolerance.absolute;
  const double right = expected.value();
  const double given = actual.value();
  if (std::isnan(right)) return std::isnan(given);
  if (!std::isfinite(right) || !std::isfinite(given)) return false;
  const double gap = std::abs(right - given);
  return (tolerance.ulp && ulp_distance(expected, actual) <= *tolerance.ulp) ||
         (tolerance.absolute && gap <= *tolerance.absolute) ||
         (tolerance.relative && gap <= *tolerance.relative * std::abs(right));
}

void forgive(const Tolerance& tolerance, const RealMap& map, std::uint64_t offset,
             std::span<const std::byte> expected, std::span<std::byte> actual) {
  if (tolerance.exact()) return;
  if (is_all_floats(map))
    forgive_most_floats(tolerance, view_as<std::uint32_t>(expected),
                        edit_as<std::uint32_t>(actual));
  if (std::memcmp(expected.data(), actual.data(), actual.size()) == 0) return;
  for_each_real(map, offset, actual.size(), [&](std::uint64_t at, RealFormat format) {
    const Real right = Real::load(expected, at, format);
    if (is_close(tolerance, right, Real::load(actual, at, format))) right.store(actual, at);
  });
}

double tolerance_used(const Tolerance& tolerance, const RealMap& map, std::uint64_t offset,
                      std::span<const std::byte> expected, std::span<const std::byte> actual) {
  double most = 0;
  for_each_real(map, offset, actual.size(), [&](std::uint64_t at, RealFormat format) {
    const Real right = Real::load(expected, at, format);
    const Real given = Real::load(actual, at, format);
    if (right.bits != given.bits)
      most = std::max(most, Deviation::between(right, given).share_of(tolerance));
  });
  return most;
}

std::string tolerance_text(const Tolerance& tolerance) {
  std::vector<std::string> bounds;
  if (tolerance.ulp) bounds.push_back(fmt::format("{} ULP", *tolerance.ulp));
  if (tolerance.absolute) bounds.push_back(fmt::format("±{}", *tolerance.absolute));
  if (tolerance.relative) bounds.push_back(fmt::format("a relative {}", *tolerance.relative));
  return bounds.empty() ? "" : fmt::format("within {}", fmt::join(bounds, " or "));
}

std::string margin_text(const std::string& bounds, double share_used) {
  if (share_used == 0) return bounds + ", and no value needs that margin";
  return fmt::format("{}, and the worst value uses {:.{}g}% of that margin", bounds,
                     100 * share_used, share_used < 0.99 ? 2 : 3);
}

}  // namespace vkbench
