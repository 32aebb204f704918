#include "report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

/// Splits text into words, keeping each number with its unit.
std::vector<std::string> unbreakable_words(const std::string& text) {
  constexpr std::array<std::string_view, 11> units{"ns",  "µs",  "ms",  "s",    "B",    "KiB",
                                                   "MiB", "GiB", "ULP", "GB/s", "Gop/s"};
  std::vector<std::string> words;
  std::istringstream stream(text);
  for (std::string word; stream >> word;) {
    const bool is_unit = std::ranges::count(units, word.substr(0, word.find_first_of(",.;:)"))) > 0;
    if (is_unit && !words.empty())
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
  return summary.count > 1 ? fmt::format("{:.1f}%", 100 * summary.relative_interval()) : "";
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string block_bar(double share, double columns) {
  constexpr std::array partial{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const auto eighths = static_cast<std::size_t>(std::max(1.0, std::round(share * columns * 8)));
  std::string bar;
  for (std::size_t whole = 0; whole < eighths / 8; ++whole) bar += "█";
  return bar + partial.at(eighths % 8);
}

std::string Palette::paint(std::string_view text, Style style) const {
  constexpr std::array codes{"0", "1", "2", "32", "1;31", "33"};
  if (!colour || style == Style::plain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(style)), text);
}

void Grid::add(Row row) {
  row.cells.resize(columns_.size());
  for (Cell& cell : row.cells) cell.text = printable(cell.text);
  row.note = printable(row.note);
  rows_.push_back(std::move(row));
}

std::string Grid::render_cells(const std::vector<Cell>& cells,
                               const std::vector<std::size_t>& widths,
                               const Palette& palette) const {
  std::string line;
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    if (widths[column] == 0) continue;
    const std::string padding(widths[column] - display_width(cells[column].text), ' ');
    const std::string text = palette.paint(cells[column].text, cells[column].style);
    line += columns_[column].align == Align::left ? text + padding : padding + text;
    line += "  ";
  }
  return line;
}

std::vector<std::size_t> Grid::column_widths() const {
  std::vector<std::size_t> widths;
  for (const Column& column : columns_) {
    std::size_t width = 0;
    for (const Row& row : rows_)
      width = std::max(width, display_width(row.cells[widths.size()].text));
    widths.push_back(width > 0 ? std::max(width, display_width(printable(column.heading))) : 0);
  }
  return widths;
}

std::size_t Grid::width() const {
  std::size_t sum = 0;
  for (const std::size_t width : column_widths()) sum += width > 0 ? width + 2 : 0;
  return sum;
}

std::string Grid::render(const Palette& palette, std::size_t indent) const {
  const std::vector<std::size_t> widths = column_widths();
  const std::size_t used = indent + width();
  std::vector<Cell> headings;
  headings.reserve(columns_.size());
  for (const Column& column : columns_) headings.push_back({printable(column.heading), Style::dim});

  std::string text;
  const auto add_line = [&](const std::string& line) {
    if (const std::size_t last = line.find_last_not_of(' '); last != std::string::npos)
      text += std::string(indent, ' ') + line.substr(0, last + 1) + '\n';
  };
  add_line(render_cells(headings, widths, palette));
  for (const Row& row : rows_) {
    const bool note_fits = used + display_width(row.note) <= page_width;
    add_line(render_cells(row.cells, widths, palette) +
             (note_fits ? palette.paint(row.note, Style::dim) : ""));
    if (!note_fits && !row.note.empty())
      text += palette.paint(wrap(std::string(indent + 2, ' '), row.note), Style::dim);
    text += row.below;
  }
  return text;
}

}  // namespace vkbench::report
