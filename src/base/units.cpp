#include "vkbench/units.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "vkbench/error.hpp"

namespace vkbench {
namespace {

/// Past this value a double no longer holds every whole number.
constexpr double largest_exact = 0x1p53;

struct Quantity {
  double number;
  std::string unit;
};

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

/// Takes a finite number off the front of `text`.
std::optional<double> take_number(std::string_view& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || !std::isfinite(number)) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

std::optional<Quantity> split_quantity(std::string_view text) {
  std::string plain;
  for (const unsigned char c : trimmed(text))
    if (c != '_') plain += static_cast<char>(std::tolower(c));
  std::string_view rest = plain;
  std::optional<double> number = take_number(rest);
  if (number && *number >= 0 && rest.starts_with('^')) {
    rest.remove_prefix(1);
    const std::optional<double> exponent = take_number(rest);
    if (!exponent) return std::nullopt;
    number = std::pow(*number, *exponent);
  }
  if (!number) return std::nullopt;
  return Quantity{*number, std::string(trimmed(rest))};
}

std::optional<double> unit_scale(std::string_view unit, bool bytes) {
  if (unit.empty() || (bytes && unit == "b")) return 1;
  const std::size_t prefix = std::string_view("kmgt").find(unit.front());
  if (prefix == std::string_view::npos) return std::nullopt;
  const auto power = static_cast<double>(prefix + 1);
  unit.remove_prefix(1);
  if (unit.empty() || unit == "i" || (bytes && unit == "ib")) return std::pow(1024.0, power);
  if (bytes && unit == "b") return std::pow(1000.0, power);
  return std::nullopt;
}

std::uint64_t parse_whole(std::string_view text, bool bytes) {
  const std::optional<Quantity> quantity = split_quantity(text);
  const std::optional<double> scale = quantity ? unit_scale(quantity->unit, bytes) : std::nullopt;
  if (!quantity || !scale)
    throw UsageError(fmt::format("'{}' is not a {}", text,
                                 bytes ? "size; write it like 4096, 64K, 1MiB or 1.5GB"
                                       : "count; write it like 1000, 1e6 or 2^24"));
  const double value = quantity->number * *scale;
  if (value < 0) throw UsageError(fmt::format("'{}' is negative; give a positive number", text));
  if (value >= largest_exact)
    throw UsageError(fmt::format("'{}' is far too large; see --help for the limit", text));
  // With a unit, 1.1MiB is a fair way to ask for about that much.
  if (*scale == 1 && value != std::round(value))
    throw UsageError(fmt::format("'{}' is not a whole number", text));
  return static_cast<std::uint64_t>(std::round(value));
}

constexpr std::array<std::pair<std::uint64_t, std::string_view>, 3> binary_units{
    {{GiB, "GiB"}, {MiB, "MiB"}, {KiB, "KiB"}}};

}  // namespace

std::uint64_t parse_size(std::string_view text) { return parse_whole(text, true); }
std::uint64_t parse_count(std::string_view text) { return parse_whole(text, false); }

std::uint64_t parse_seed(std::string_view text) {
  std::string_view digits = trimmed(text);
  const bool hex = digits.starts_with("0x") || digits.starts_with("0X");
  if (hex) digits.remove_prefix(2);
  std::uint64_t seed = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), seed, hex ? 16 : 10);
  if (error != std::errc{} || end != digits.data() + digits.size())
    throw UsageError(fmt::format("'{}' is not a 64-bit seed; write it like 42 or 0x2a", text));
  return seed;
}

double parse_real(std::string_view text) {
  std::string_view rest = trimmed(text);
  const std::optional<double> number = take_number(rest);
  if (!number || !rest.empty())
    throw UsageError(fmt::format("'{}' is not a number; write it like 1.5", text));
  return *number;
}

Nanoseconds parse_duration(std::string_view text) {
  constexpr Nanoseconds longest = std::chrono::hours(24);
  const std::optional<Quantity> quantity = split_quantity(text);
  const std::map<std::string, double> units_ns{{"", 1e9},   {"ms", 1e6},   {"s", 1e9},
                                               {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}};
  if (!quantity || !units_ns.contains(quantity->unit))
    throw UsageError(
        fmt::format("'{}' is not a duration; write it like 250ms, 1.5s, 10m or 2h", text));
  const Nanoseconds duration(quantity->number * units_ns.at(quantity->unit));
  if (duration.count() <= 0 || duration > longest)
    throw UsageError(fmt::format("'{}' must be more than 0 and at most 86400s", text));
  return duration;
}

std::string size_label(std::uint64_t bytes) {
  for (const auto& [scale, unit] : binary_units)
    if (bytes >= scale && bytes % scale == 0) return fmt::format("{}{}", bytes / scale, unit);
  return fmt::format("{}B", bytes);
}

std::string count_label(std::uint64_t count) {
  if (count >= 1024 && std::has_single_bit(count))
    return fmt::format("2^{}", std::countr_zero(count));
  return std::to_string(count);
}

std::string format_figure(double value) {
  const double size = std::abs(value);
  if (size >= 99.95 || size == 0 || std::isnan(size)) return fmt::format("{:.0f}", value);
  if (size < 1e-4) return fmt::format("{:.2e}", value);
  // 9.996 rounds up to the next power of ten, and so takes one decimal fewer.
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(size / 0.9995)));
  return fmt::format("{:.{}f}", value, decimals);
}

std::string format_size(std::uint64_t bytes) {
  for (const auto& [scale, unit] : binary_units) {
    if (bytes < scale) continue;
    if (bytes % scale == 0) return fmt::format("{} {}", bytes / scale, unit);
    return fmt::format(
        "{} {}", format_figure(static_cast<double>(bytes) / static_cast<double>(scale)), unit);
  }
  return fmt::format("{} B", bytes);
}

std::string format_duration(double ns) {
  for (const char* unit : {"ns", "µs", "ms"}) {
    if (ns < 999.5) return fmt::format("{} {}", format_figure(ns), unit);
    ns /= 1000;
  }
  return fmt::format("{} s", format_figure(ns));
}

}  // namespace vkbench
