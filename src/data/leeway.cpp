#include "data/leeway.hpp"

#include <algorithm>
#include <map>

#include "data/closeness.hpp"
#include "data/parallel.hpp"

namespace vkbench {
namespace {

constexpr std::uint64_t elements_at_a_time = 1 << 16;

void reorder(const ComparedOutput& output, std::span<const std::uint32_t> sources) {
  const std::uint64_t stride = output.leeway.element_bytes;
  const auto array = output.actual.subspan(output.leeway.header_bytes, sources.size() * stride);
  const Bytes before(array.begin(), array.end());
  const auto gather = [&](std::uint64_t first, std::uint64_t count) {
    for (std::uint64_t index = first; index < first + count; ++index)
      std::copy_n(&before[sources[index] * stride], stride, &array[index * stride]);
  };
  for_each_chunk(sources.size(), gather, elements_at_a_time);
}

void overwrite_ignored(const ComparedOutput& output, std::uint64_t elements) {
  const Leeway& leeway = output.leeway;
  const std::uint64_t end = leeway.start_of(elements);
  const auto spare = output.expected.subspan(end, leeway.start_of(leeway.capacity) - end);
  std::ranges::copy(spare, output.actual.subspan(end).begin());
  if (leeway.ignored.empty()) return;

  const auto overwrite = [&](std::uint64_t at, std::span<const std::byte> mask) {
    for (const std::byte bits : mask) {
      output.actual[at] ^= (output.actual[at] ^ output.expected[at]) & bits;
      ++at;
    }
  };
  const std::span mask = leeway.ignored;
  overwrite(0, mask.first(leeway.header_bytes));
  const auto overwrite_elements = [&](std::uint64_t first, std::uint64_t count) {
    for (std::uint64_t index = first; index < first + count; ++index)
      overwrite(leeway.start_of(index), mask.subspan(leeway.header_bytes));
  };
  for_each_chunk(elements, overwrite_elements, elements_at_a_time);
}

}  // namespace

std::uint64_t Leeway::Length::read(std::span<const std::byte> holder) const {
  std::uint64_t count = 0;
  std::memcpy(&count, &holder[at], bytes);
  return count;
}

std::optional<std::uint64_t> Leeway::place_in_mask(std::uint64_t at) const {
  if (ignored.empty() || at >= start_of(capacity)) return std::nullopt;
  return at < header_bytes ? at : header_bytes + (at - header_bytes) % element_bytes;
}

std::byte Leeway::ignored_bits(std::uint64_t at, std::uint64_t elements) const {
  if (at >= start_of(elements) && at < start_of(capacity)) return std::byte{0xff};
  const std::optional<std::uint64_t> place = place_in_mask(at);
  return place ? ignored[*place] : std::byte{};
}

ComparedOutput ComparedOutput::cut_to(std::uint64_t elements) const {
  ComparedOutput cut = *this;
  cut.leeway.length.reset();
  if (elements == leeway.capacity) return cut;
  cut.leeway.capacity = elements;
  cut.expected = expected.first(leeway.start_of(elements));
  cut.actual = actual.first(leeway.start_of(elements));
  return cut;
}

ElementArray ComparedOutput::array() const {
  const std::uint64_t start = leeway.header_bytes;
  ElementArray array{expected.subspan(start), actual.subspan(start), Bytes(leeway.element_bytes),
                     tolerance};
  for (std::uint64_t at = 0; at < leeway.element_bytes; ++at)
    array.exact[at] = ~leeway.ignored_bits(start + at, leeway.capacity);
  if (tolerance.exact()) return array;
  for_each_real(reals, 0, leeway.start_of(1), [&](std::uint64_t at, RealFormat format) {
    if (at < start || Real::load(array.exact, at - start, format).bits == 0) return;
    array.near.push_back({at - start, format});
    Real{0, format}.store(array.exact, at - start);
  });
  return array;
}

std::uint64_t compared_elements(const ComparedOutput& output, std::span<const ComparedOutput> all) {
  const std::optional<Leeway::Length>& length = output.leeway.length;
  return std::min(output.leeway.capacity,
                  length ? length->read(all[length->output].expected) : UINT64_MAX);
}

void conform(std::span<const ComparedOutput> outputs) {
  std::map<std::uint32_t, std::vector<const ComparedOutput*>> groups;
  for (const ComparedOutput& output : outputs)
    if (output.leeway.order_group) groups[*output.leeway.order_group].push_back(&output);
  for (const auto& [number, group] : groups) {
    std::vector<ElementArray> arrays;
    std::uint64_t count = UINT64_MAX;
    for (const ComparedOutput* output : group) {
      arrays.push_back(output->array());
      count = std::min(count, compared_elements(*output, outputs));
    }
    const Matching matching = match_elements(arrays, count);
    for (const ComparedOutput* output : group) reorder(*output, matching.sources);
  }
  for (const ComparedOutput& output : outputs)
    if (!output.leeway.is_strict()) overwrite_ignored(output, compared_elements(output, outputs));
}

bool differs_only_in_order(const ComparedOutput& output) {
  const Leeway& leeway = output.leeway;
  if (leeway.capacity < 2) return false;
  const ElementArray array = output.array();
  // It is only for a hint, so it must be quick, and no checksum can rule out near values.
  if (leeway.capacity > (array.near.empty() ? 1U << 25 : 1U << 20) ||
      !may_match(std::span(&array, 1), leeway.capacity))
    return false;
  Bytes copy(output.actual.begin(), output.actual.end());
  ComparedOutput unordered = output;
  unordered.leeway.order_group = 0;
  unordered.actual = copy;
  conform(std::span(&unordered, 1));
  forgive(output.tolerance, output.reals, 0, output.expected, copy);
  return std::ranges::equal(copy, output.expected);
}

}  // namespace vkbench
