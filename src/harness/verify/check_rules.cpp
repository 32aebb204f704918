#include "harness/verify/check_rules.hpp"

#include <algorithm>

#include "vkbench/units.hpp"

namespace vkbench::harness {
namespace {

struct Rules {
  std::uint64_t ulp = 0;
  float absolute = -1;
  float relative = 0;
  std::uint32_t integer_steps = 0;
  std::uint32_t leading = 0;
  std::uint32_t repeated = 0;
  std::uint32_t header_bytes = 0;
  std::uint32_t element_bytes = 0;
  std::uint32_t masked_bytes = 0;
  std::uint32_t first_skipped = 0;
  std::uint32_t skipped_bytes = 0;
};

/// A rule that falls short only makes the device doubt more.
std::uint32_t at_most_a_word(std::uint64_t count) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(count, UINT32_MAX));
}

/// A little tighter than on the host, since the device rounds, and may flush tiny numbers to zero.
float tightened(double bound) { return static_cast<float>(std::min(bound, 1e38) * (1 - 1e-6)); }

}  // namespace

Data check_rules(const Tolerance& tolerance, const RealMap& reals, const Leeway& leeway,
                 std::uint64_t elements) {
  const std::uint64_t array_end = leeway.start_of(leeway.capacity);
  const std::uint64_t first_skipped = leeway.start_of(leeway.order_group ? 0 : elements);
  Rules rules{
      .ulp = tolerance.ulp.value_or(0),
      .integer_steps = static_cast<std::uint32_t>(std::min(tolerance.absolute.value_or(0), 4e9)),
      .header_bytes = at_most_a_word(leeway.header_bytes),
      .element_bytes = at_most_a_word(leeway.element_bytes),
      .masked_bytes = leeway.ignored.empty() ? 0 : at_most_a_word(array_end),
      .first_skipped = at_most_a_word(first_skipped),
      .skipped_bytes = at_most_a_word(array_end - first_skipped)};
  if (tolerance.absolute >= 1e-30) rules.absolute = tightened(*tolerance.absolute);
  if (tolerance.relative >= 1e-30) rules.relative = tightened(*tolerance.relative);

  Bytes table;
  const auto append = [&](const auto& part) {
    const std::span bytes = std::as_bytes(std::span(part));
    table.insert(table.end(), bytes.begin(), bytes.end());
    return at_most_a_word(bytes.size());
  };
  if (!tolerance.exact()) {
    rules.leading = append(reals.leading);
    rules.repeated = append(reals.repeated);
  }
  append(leeway.ignored);
  const std::size_t size = sizeof rules + round_up(table.size() + 1, 4);
  return {size, [rules, table = std::move(table)](std::span<std::byte> bytes) {
            std::memcpy(bytes.data(), &rules, sizeof rules);
            std::ranges::copy(table, bytes.subspan(sizeof rules).begin());
          }};
}

}  // namespace vkbench::harness
