#include "manifest/verify/answer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "core/parallel.hpp"
#include "core/reals.hpp"
#include "manifest/verify/strength.hpp"

namespace vkbench::manifest {
namespace {

using spirv::Scalar;

/// No tolerance, however wide, takes NaN for a number or a number for NaN.
void write_poison(const RealMap& reals, const Tolerance& tolerance, const Answer& answer,
                  std::span<std::byte> poison) {
  const Data::Content expected = answer.expected.load();
  std::array<Real, 9> nans{};
  for (const std::uint32_t bytes : {2U, 4U, 8U})
    nans[bytes] = {Scalar{Scalar::Kind::real, bytes}.encode(std::nan("")), bytes};
  for_each_chunk(poison.size(), [&](std::uint64_t offset, std::uint64_t length) {
    const auto right = std::span(*expected).subspan(offset, length);
    const auto wrong = poison.subspan(offset, length);
    std::ranges::transform(right, wrong.begin(), std::bit_not<>());
    if (tolerance.exact()) return;
    for_each_real(reals, offset, length, [&](std::uint64_t at, std::uint32_t bytes) {
      (std::isnan(Real::load(right, at, bytes).value()) ? Real{0, bytes} : nans[bytes])
          .store(wrong, at);
    });
  });
  // What the reference leaves alone, the kernel must too.
  for (std::size_t at = 0; at < answer.unwritten->size(); ++at)
    if ((*answer.unwritten)[at]) poison[at] = (*expected)[at];
}

/// Such as y[17], or particles.mass[3].
std::string value_name(const PlannedBuffer& buffer, const spirv::Field& field, std::uint64_t at) {
  std::string name = buffer.layout.fields.size() == 1 ? buffer.name : field.name;
  std::uint64_t rest = at - field.offset;
  for (const auto [count, stride] : field.axes) {
    if (count == 1) continue;
    name += fmt::format("[{}]", rest / stride);
    rest %= stride;
  }
  return name;
}

std::string difference_text(Scalar type, std::uint64_t expected, std::uint64_t actual) {
  std::string text = fmt::format("is {}, not {}", type.text(actual), type.text(expected));
  const Real right{expected, type.bytes};
  const Real given{actual, type.bytes};
  if (type.is_real() && std::isfinite(right.value() - given.value()))
    text += fmt::format(" ({} ULP)", ulp_distance(right, given));
  return text;
}

std::string list_differences(const PlannedBuffer& buffer, const Answer& answer, const Data& start,
                             std::span<const std::byte> expected,
                             std::span<const std::byte> actual) {
  constexpr std::size_t values_shown = 6;
  const Data::Content before = start.load();
  std::map<std::uint64_t, std::string> lines;
  std::uint64_t values = 0;
  std::uint64_t wrong = 0;
  for (const spirv::Field& field : buffer.layout.fields) {
    std::size_t shown = 0;
    field.for_each(buffer.size, [&, type = field.type](std::uint64_t at) {
      const std::uint64_t right = type.load(expected, at);
      const std::uint64_t given = type.load(actual, at);
      ++values;
      if (right == given) return;
      ++wrong;
      if (++shown > values_shown) return;
      std::string& line = lines[at] = value_name(buffer, field, at) + ' ';
      if (at < answer.unwritten->size() && (*answer.unwritten)[at])
        line += fmt::format("is {}, and the reference does not write it", type.text(given));
      else if (given == type.load(*before, at))
        line += fmt::format("was left as it was, and must be {}", type.text(right));
      else
        line += difference_text(type, right, given);
    });
  }
  if (wrong == 0) return "only the padding between its values differs\n";
  std::string text = fmt::format("{} of {} values are wrong:\n", wrong, values);
  while (lines.size() > values_shown) lines.erase(std::prev(lines.end()));
  for (const auto& line : lines) text += "  " + line.second + '\n';
  return text;
}

}  // namespace

RealMap real_map(const PlannedBuffer& buffer) {
  const spirv::Layout& layout = buffer.layout;
  const std::uint64_t leading = ceil_div(layout.fixed_bytes, 2);
  std::vector<std::uint8_t> sizes(leading + std::max<std::uint64_t>(layout.element_bytes / 2, 1));
  for (const spirv::Field& field : layout.fields)
    if (field.type.is_real())
      field.for_each(layout.fixed_bytes + layout.element_bytes, [&](std::uint64_t at) {
        sizes[at / 2] = static_cast<std::uint8_t>(field.type.bytes);
      });
  const auto middle = sizes.begin() + static_cast<std::ptrdiff_t>(leading);
  return {{sizes.begin(), middle}, {middle, sizes.end()}};
}

Output expected_output(const PlannedBuffer& buffer, const Answer& answer,
                       const Tolerance& tolerance) {
  Output output{.expected = answer.expected, .in_place = buffer.content, .tolerance = tolerance};
  if (!tolerance.exact()) output.reals = real_map(buffer);
  if (!buffer.content)
    output.poison =
        Data(buffer.size, std::bind_front(write_poison, output.reals, tolerance, answer));
  // Every combination of a sweep asks, and gets the same answer.
  output.assess = [buffer, answer, tolerance, known = std::make_shared<std::optional<Caveats>>()] {
    if (!*known) *known = assess_strength(buffer, answer, tolerance);
    return **known;
  };
  output.explain = [buffer, answer, start = buffer.content ? *buffer.content : *output.poison](
                       auto expected, auto actual) {
    return Explanation{.detail = list_differences(buffer, answer, start, expected, actual)};
  };
  return output;
}

}  // namespace vkbench::manifest
