#include "core/reals.hpp"

#include <fmt/format.h>
#include <fp16.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace vkbench {
namespace {

std::uint64_t sign_bit(std::uint32_t bytes) { return std::uint64_t{1} << (8 * bytes - 1); }

bool is_all_floats(const RealMap& map) {
  for (std::size_t pair = 0; pair < map.repeated.size(); pair += 2)
    if (map.repeated[pair] != 4) return false;
  return map.leading.empty();
}

/// The common case with no branch to mispredict. It leaves out NaNs, and steps across zero.
void forgive_most_floats(const Tolerance& tolerance, std::span<const std::uint32_t> expected,
                         std::span<std::uint32_t> actual) {
  constexpr std::uint32_t infinity = 0x7f800000;
  const auto most_steps =
      static_cast<std::uint32_t>(std::min<std::uint64_t>(tolerance.ulp.value_or(0), infinity));
  const double widest_gap = tolerance.absolute.value_or(-1);
  for (std::size_t at = 0; at < actual.size(); ++at) {
    const std::uint32_t right = expected[at];
    const std::uint32_t given = actual[at];
    const auto [low, high] = std::minmax({right, given});
    const bool in_steps =
        ((low ^ high) >> 31 == 0) & ((high & ~0x80000000) < infinity) & (high - low <= most_steps);
    const double gap = std::abs(double{std::bit_cast<float>(right)} - std::bit_cast<float>(given));
    actual[at] = (in_steps | (gap <= widest_gap)) ? right : given;
  }
}

}  // namespace

double Real::value() const {
  if (bytes == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (bytes == 2) return fp16_ieee_to_fp32_value(static_cast<std::uint16_t>(bits));
  return std::bit_cast<double>(bits);
}

std::int64_t Real::rank() const {
  const auto magnitude = static_cast<std::int64_t>(bits & ~sign_bit(bytes));
  return (bits & sign_bit(bytes)) != 0 ? -magnitude : magnitude;
}

Real Real::of_rank(std::int64_t rank, std::uint32_t bytes) {
  return {static_cast<std::uint64_t>(std::abs(rank)) | (rank < 0 ? sign_bit(bytes) : 0), bytes};
}

std::uint64_t ulp_distance(Real one, Real other) {
  const auto [low, high] = std::minmax({one.rank(), other.rank()});
  return static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
}

bool is_close(const Tolerance& tolerance, Real expected, Real actual) {
  if (expected.bits == actual.bits) return true;
  if (tolerance.exact()) return false;
  const double right = expected.value();
  const double given = actual.value();
  if (std::isnan(right)) return std::isnan(given);
  if (!std::isfinite(right) || !std::isfinite(given)) return false;
  return (tolerance.ulp && ulp_distance(expected, actual) <= *tolerance.ulp) ||
         (tolerance.absolute && std::abs(right - given) <= *tolerance.absolute);
}

void forgive(const Tolerance& tolerance, const RealMap& map, std::uint64_t offset,
             std::span<const std::byte> expected, std::span<std::byte> actual) {
  if (tolerance.exact()) return;
  if (is_all_floats(map))
    forgive_most_floats(tolerance, view_as<std::uint32_t>(expected),
                        edit_as<std::uint32_t>(actual));
  if (std::memcmp(expected.data(), actual.data(), actual.size()) == 0) return;
  for_each_real(map, offset, actual.size(), [&](std::uint64_t at, std::uint32_t bytes) {
    const Real right = Real::load(expected, at, bytes);
    if (is_close(tolerance, right, Real::load(actual, at, bytes))) right.store(actual, at);
  });
}

std::string tolerance_text(const Tolerance& tolerance) {
  std::vector<std::string> bounds;
  if (tolerance.ulp) bounds.push_back(fmt::format("{} ULP", *tolerance.ulp));
  if (tolerance.absolute) bounds.push_back(fmt::format("±{}", *tolerance.absolute));
  return bounds.empty() ? "" : fmt::format("within {}", fmt::join(bounds, " or "));
}

}  // namespace vkbench
