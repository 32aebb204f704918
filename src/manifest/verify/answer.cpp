#include "manifest/verify/answer.hpp"

#include <cmath>

#include "data/parallel.hpp"
#include "data/reals.hpp"

namespace vkbench::manifest {
namespace {

/// No tolerance, however wide, takes NaN for a number or a number for NaN. A normalised format has
/// no NaN, so the far end of its range must do.
Real far_from(Real right, Real nan) {
  if (!traits_of(right.format).is_normalised())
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
      if (nan.format != format && !traits_of(format).is_normalised())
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
  std::vector<std::uint8_t> formats(leading + std::max<std::uint64_t>(layout.element_bytes / 2, 1));
  // A packed texel's first channel leads to the others.
  for (const shader::Field& field : layout.fields)
    if (field.type.is_real() && traits_of(field.type.format).first_bit == 0)
      field.for_each(layout.fixed_bytes + layout.element_bytes, [&](std::uint64_t at) {
        formats[at / 2] = static_cast<std::uint8_t>(field.type.format);
      });
  const auto middle = formats.begin() + static_cast<std::ptrdiff_t>(leading);
  return {{formats.begin(), middle}, {middle, formats.end()}};
}

Output expected_output(const PlannedResource& resource, const Answer& answer,
                       const Tolerance& tolerance) {
  Output output{.expected = answer.expected, .in_place = resource.content, .tolerance = tolerance};
  if (!tolerance.exact()) output.reals = real_map(resource);
  if (!resource.content)
    output.poison =
        Data(resource.size(), std::bind_front(write_poison, output.reals, tolerance, answer));
  // Every combination of a sweep asks, and gets the same answer.
  output.assess = [resource, answer, tolerance,
                   known = std::make_shared<std::optional<Caveats>>()] {
    if (!*known) *known = assess_strength(resource, answer, tolerance);
    return **known;
  };
  return output;
}

}  // namespace vkbench::manifest
