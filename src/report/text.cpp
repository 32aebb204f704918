#include "report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "stats/reading.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

/// Splits text into words, keeping each number with its unit, and a `command` whole.
std::vector<std::string> unbreakable_words(const std::string& text) {
  constexpr std::array<std::string_view, 9> units{"ns",  "µs",  "ms",  "s",  "B",
                                                  "KiB", "MiB", "GiB", "ULP"};
  std::vector<std::string> words;
  std::istringstream stream(text);
  for (std::string word; stream >> word;) {
    const std::string bare = word.substr(0, word.find_first_of(",.;:)"));
    const bool is_unit = std::ranges::count(units, bare) > 0 || bare.ends_with("/s");
    const bool is_in_command = !words.empty() && std::ranges::count(words.back(), '`') == 1 &&
                               words.back().size() < page_width / 2;
    if (is_in_command || (is_unit && !words.empty()))
      words.back() += ' ' + word;
    else
      words.push_back(word);
  }
  return words;
}

}  // namespace

std::size_t display_width(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; }));
}

std::string wrap(std::string_view lead, std::string_view text) {
  const std::size_t indent = display_width(lead);
  std::string lines(lead);
  std::size_t column = indent;
  for (const std::string& word : unbreakable_words(printable(text))) {
    const std::size_t width = display_width(word);
    if (column > indent && column + 1 + width > page_width) {
      lines += '\n' + std::string(indent, ' ');
      column = indent;
    } else if (column > indent) {
      lines += ' ';
      ++column;
    }
    lines += word;
    column += width;
  }
  return lines + '\n';
}

std::string format_value(const Value& value) {
  if (const auto* real = std::get_if<double>(&value)) return format_figure(*real);
  return exact_value(value);
}

std::string exact_value(const Value& value) {
  return std::visit([](const auto& held) { return fmt::to_string(held); }, value);
}

std::string duration_cell(std::optional<double> ns) { return ns ? format_duration(*ns) : ""; }

std::string interval_cell(const Summary& summary) {
  return summary.count > 1 && summary.median_ns >= shortest_ns
             ? fmt::format("{:.1f}%", 100 * summary.relative_interval())
             : "";
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string percent_text(double share) {
  return fmt::format("{:.{}f}%", 100 * share, share > 0 && share < 0.0995 ? 1 : 0);
}

std::string format_count(double value) {
  for (const char* prefix : {"", "k", "M", "G", "T"}) {
    if (value < 999.5) return format_figure(value) + prefix;
    value /= 1000;
  }
  return format_figure(value) + 'P';
}

std::string some_of(std::span<const std::string_view> names) {
  constexpr std::size_t most_shown = 3;
  if (names.size() <= most_shown) return fmt::to_string(fmt::join(names, ", "));
  return fmt::format("{} and {} more", fmt::join(names.first(most_shown), ", "),
                     names.size() - most_shown);
}

std::string Palette::paint(std::string_view text, Style style) const {
  constexpr std::array codes{"0", "1", "2", "32", "1;31", "33"};
  if (!colour || style == Style::plain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(style)), text);
}

}  // namespace vkbench::report
