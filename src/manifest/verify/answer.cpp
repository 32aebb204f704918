#include "manifest/verify/answer.hpp"

#include <fmt/core.h>

#include <cmath>

#include "data/parallel.hpp"
#include "data/reals.hpp"

namespace vkbench::manifest {
namespace {

/// No tolerance, however wide, takes NaN for a number or a number for NaN. In a format that has
/// no NaN, the far end of its range must do.
Real far_from(Real right, Real nan) {
  if (traits_of(right.format).has_nan())
    return std::isnan(right.value()) ? Real{0, right.format} : nan;
  const auto [least, greatest] = range_of(right.format);
  return Real::nearest(2 * right.value() > least + greatest ? least : greatest, right.format);
}

void write_poison(const RealMap& reals, const Tolerance& tolerance, const Answer& answer,
                  std::span<std::byte> poison) {
  const Data::Content expected = answer.expected.load();
  for_each_chunk(poison.size(), [&](std::uint64_t offset, std::uint64_t length) {
    const auto right = std::span(*expected).subspan(offset, length);
    const auto wrong = poison.subspan(offset, length);
    std::ranges::transform(right, wrong.begin(), std::bit_not<>());
    if (tolerance.exact()) return;
    Real nan{0, RealFormat::none};
    for_each_real(reals, offset, length, [&](std::uint64_t at, RealFormat format) {
      if (nan.format != format && traits_of(format).has_nan())
        nan = Real::nearest(std::nan(""), format);
      far_from(Real::load(right, at, format), nan).store(wrong, at);
    });
  });
  // What the reference leaves alone, the kernel must too.
  for (std::size_t at = 0; at < answer.unwritten->size(); ++at)
    if ((*answer.unwritten)[at]) poison[at] = (*expected)[at];
}

}  // namespace

Answer answer_in_file(const PlannedResource& output) {
  if (output.expects_padding || output.content) return {*output.expected};
  return {*output.expected, std::make_shared<std::vector<bool>>(padding_of(output))};
}

std::vector<bool> padding_of(const PlannedResource& resource) {
  if (!resource.layout.is_padded()) return {};
  std::vector<bool> padding(resource.size(), true);
  for (const shader::Field& field : resource.layout.fields)
    field.for_each(resource.size(), [&](std::uint64_t at) {
      std::fill_n(padding.begin() + static_cast<std::ptrdiff_t>(at), field.type.bytes, false);
    });
  return padding;
}

RealMap real_map(const PlannedResource& resource) {
  const shader::Layout& layout = resource.layout;
  const std::uint64_t leading = ceil_div(layout.fixed_bytes, 2);
  // The map goes by pairs of bytes, so elements of an odd size repeat in twos.
  const std::uint64_t period = layout.element_bytes * (1 + layout.element_bytes % 2);
  std::vector<std::uint8_t> formats(leading + std::max<std::uint64_t>(period / 2, 1));
  std::vector<bool> is_mixed(formats.size());
  std::vector<bool> is_seen(formats.size());
  for (const shader::Field& field : layout.fields) {
    const RealFormat format = resource.check.format_of(field);
    if (traits_of(format).first_bit > 0) continue;  // A packed texel's first channel leads to it
    field.for_each(2 * leading + period, [&](std::uint64_t at) {
      const auto number = static_cast<std::uint8_t>(format);
      if (is_seen[at / 2] && formats[at / 2] != number) is_mixed[at / 2] = true;
      formats[at / 2] = is_mixed[at / 2] ? 0 : number;
      is_seen[at / 2] = true;
    });
  }
  const auto middle = formats.begin() + static_cast<std::ptrdiff_t>(leading);
  return {{formats.begin(), middle}, {middle, formats.end()}};
}

ComparedOutput compared(const PlannedResource& output, std::span<const std::byte> expected,
                        std::span<std::byte> actual) {
  const Tolerance& tolerance = output.check.tolerance();
  return {output.check.leeway, tolerance, tolerance.exact() ? RealMap{} : real_map(output),
          expected, actual};
}

std::uint64_t length_of(const Leeway& leeway, const Answer& answer) {
  return leeway.length ? leeway.length->read(*answer.length_holder->load()) : leeway.capacity;
}

void require_room(const PlannedResource& output, std::uint64_t length) {
  if (length > output.check.leeway.capacity)
    throw UsageError(fmt::format(
        "the reference leaves {} in '{}', and '{}' has room for only {} elements; make it larger, "
        "or check that the counter starts from `fill = 0`",
        length, output.check.terms.length, output.name, output.check.leeway.capacity));
}

bool is_compared(const Leeway& leeway, std::uint64_t elements, shader::Scalar type,
                 std::uint64_t at) {
  if (at >= leeway.start_of(elements) && at < leeway.start_of(leeway.capacity)) return false;
  const std::optional<std::uint64_t> place = leeway.place_in_mask(at);
  return !place || type.load(leeway.ignored, *place) == 0;
}

Output expected_output(const PlannedResource& resource, const Answer& answer) {
  const Tolerance& tolerance = resource.check.tolerance();
  Output output{.expected = answer.expected, .in_place = resource.content, .tolerance = tolerance};
  if (!tolerance.exact()) output.reals = real_map(resource);
  if (!resource.content)
    output.poison =
        Data(resource.size(), std::bind_front(write_poison, output.reals, tolerance, answer));
  // Every combination of a sweep asks, and gets the same answer.
  output.assess = [resource, answer, known = std::make_shared<std::optional<Caveats>>()] {
    if (!*known) *known = assess_strength(resource, answer);
    return **known;
  };
  return output;
}

}  // namespace vkbench::manifest
