#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/plain_text.hpp"
#include "vkbench/result.hpp"

namespace vkbench::report {

inline constexpr std::size_t page_width = 80;

/// The text's width in terminal columns.
std::size_t display_width(std::string_view text);

/// Printable lines that fit the page. The first starts with `lead`, and the rest line up after it.
std::string wrap(std::string_view lead, std::string_view text);

std::string format_value(const Value& value);
/// Formats a value with no rounding, as a setting needs.
std::string exact_value(const Value& value);
/// A duration for a table, whose cell stays empty if there is none.
std::string duration_cell(std::optional<double> ns);
/// Half the median's interval, such as "1.2%". Empty with fewer than two samples.
std::string interval_cell(const Summary& summary);
/// A count and its noun, such as "1 run" or "2 runs".
std::string counted(std::uint64_t count, std::string_view noun);

/// A share of 1, such as "4.5%" or "72%".
std::string percent_text(double share);
/// A figure with a decimal prefix, such as "5.15G".
std::string format_count(double value);
/// The first few names, and how many more there are.
std::string some_of(std::span<const std::string_view> names);

enum class Style : std::uint8_t { plain, bold, dim, good, bad, caution };

/// Adds terminal colours to text, if they are enabled.
struct Palette {
  bool colour = false;
  std::string paint(std::string_view text, Style style) const;
};

}  // namespace vkbench::report
