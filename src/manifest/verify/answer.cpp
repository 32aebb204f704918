#include "manifest/verify/answer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace vkbench::manifest {
namespace {

using spirv::Scalar;

double real_value(Scalar type, std::uint64_t bits) { return spirv::as_real(type.decode(bits)); }

/// The steps between two finite reals. The two zeros are one.
std::uint64_t ulp_distance(Scalar type, std::uint64_t one, std::uint64_t other) {
  const std::uint64_t sign = std::uint64_t{1} << (8 * type.bytes - 1);
  const auto [low, high] = std::minmax({one & ~sign, other & ~sign});
  return (one & sign) == (other & sign) ? high - low : high + low;
}

bool is_close(Scalar type, const Tolerance& tolerance, std::uint64_t expected,
              std::uint64_t actual) {
  const double right = real_value(type, expected);
  const double given = real_value(type, actual);
  if (std::isnan(right)) return std::isnan(given);
  if (!std::isfinite(right) || !std::isfinite(given)) return right == given;
  return (tolerance.ulp && ulp_distance(type, expected, actual) <= *tolerance.ulp) ||
         (tolerance.absolute && std::abs(right - given) <= *tolerance.absolute);
}

/// No tolerance, however wide, takes NaN for a number or a number for NaN.
void write_poison(const spirv::Layout& layout, const Tolerance& tolerance, const Answer& answer,
                  std::span<std::byte> poison) {
  const Data::Content expected = answer.expected.load();
  std::ranges::transform(*expected, poison.begin(), std::bit_not<>());
  for (const spirv::Field& field : layout.fields) {
    if (tolerance.exact() || !field.type.is_real()) continue;
    field.for_each(poison.size(), [&, type = field.type](std::uint64_t at) {
      const bool is_nan = std::isnan(real_value(type, type.load(*expected, at)));
      type.store(poison, at, type.encode(is_nan ? 0.0 : std::nan("")));
    });
  }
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
  if (type.is_real() && std::isfinite(real_value(type, expected) - real_value(type, actual)))
    text += fmt::format(" ({} ULP)", ulp_distance(type, expected, actual));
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

void forgive(const spirv::Layout& layout, const Tolerance& tolerance,
             std::span<const std::byte> expected, std::span<std::byte> actual) {
  for (const spirv::Field& field : layout.fields) {
    if (tolerance.exact() || !field.type.is_real()) continue;
    field.for_each(actual.size(), [&, type = field.type](std::uint64_t at) {
      const std::uint64_t right = type.load(expected, at);
      const std::uint64_t given = type.load(actual, at);
      if (right != given && is_close(type, tolerance, right, given)) type.store(actual, at, right);
    });
  }
}

Output expected_output(const PlannedBuffer& buffer, const Answer& answer,
                       const Tolerance& tolerance) {
  Output output{.expected = answer.expected, .in_place = buffer.content};
  if (!buffer.content)
    output.poison =
        Data(buffer.size, std::bind_front(write_poison, buffer.layout, tolerance, answer));
  if (!tolerance.exact()) output.forgive = std::bind_front(forgive, buffer.layout, tolerance);
  output.explain = [buffer, answer, start = buffer.content ? *buffer.content : *output.poison](
                       auto expected, auto actual) {
    return Explanation{.detail = list_differences(buffer, answer, start, expected, actual)};
  };
  return output;
}

std::string tolerance_text(const Tolerance& tolerance) {
  std::vector<std::string> bounds;
  if (tolerance.ulp) bounds.push_back(fmt::format("{} ULP", *tolerance.ulp));
  if (tolerance.absolute) bounds.push_back(fmt::format("±{}", *tolerance.absolute));
  return bounds.empty() ? "" : fmt::format("within {}", fmt::join(bounds, " or "));
}

}  // namespace vkbench::manifest
