#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/plain_text.hpp"
#include "vkbench/result.hpp"

namespace vkbench::report {

inline constexpr std::size_t page_width = 100;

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

/// A bar whose length is `share`, from 0 to 1, of `columns`.
std::string block_bar(double share, double columns);

enum class Style : std::uint8_t { plain, bold, dim, good, bad, caution };

/// Adds terminal colours to text, if they are enabled.
struct Palette {
  bool colour = false;
  std::string paint(std::string_view text, Style style) const;
};

/// Aligned columns. One whose cells are all empty is left out.
class Grid {
 public:
  enum class Align : std::uint8_t { left, right };
  struct Column {
    std::string heading;
    Align align = Align::right;
  };
  struct Cell {
    std::string text;
    Style style = Style::plain;
  };
  struct Row {
    std::vector<Cell> cells;
    std::string note{};   ///< After the cells if it fits there, and otherwise below
    std::string below{};  ///< Lines that are printed under the row as they are
  };

  explicit Grid(std::vector<Column> columns) : columns_(std::move(columns)) {}
  void add(Row row);
  /// The table's width at the usual indent, and without the notes.
  std::size_t width() const;
  std::string render(const Palette& palette, std::size_t indent = 2) const;

 private:
  std::vector<std::size_t> column_widths() const;
  std::string render_cells(const std::vector<Cell>& cells, const std::vector<std::size_t>& widths,
                           const Palette& palette) const;

  std::vector<Column> columns_;
  std::vector<Row> rows_;
};

}  // namespace vkbench::report
