#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/text.hpp"

// A table as data, which the terminal, the page and Markdown each lay out in their own way.
namespace vkbench::report {

/// Whether to show what a reader needs first, or every row and column.
enum class Detail : std::uint8_t { summary, full };

enum class Align : std::uint8_t { left, right };

struct Column {
  std::string heading;
  Align align = Align::right;
  /// Where room is short, columns give way from the highest of these down. 0 never does.
  int optional = 0;
  std::string group{};  ///< A heading above this column and its neighbours of the same group
};

struct Cell {
  std::string text;
  Style style = Style::plain;
  std::optional<double> bar{};  ///< The length of a bar, from 0 to 1

  bool empty() const { return text.empty() && !bar; }
};

struct Row {
  std::vector<Cell> cells;  ///< The first names the row. Missing ones are empty
  std::vector<std::string> notes{};
  std::string block{};    ///< Finished lines about the row, for a terminal
  std::string section{};  ///< A heading that goes above the row

  Cell cell(std::size_t column) const { return column < cells.size() ? cells[column] : Cell{}; }
};

/// A note, and the names of the rows that it is about. A lone row needs no name.
struct Footnote {
  std::string rows;
  std::string text;
};

struct Table {
  std::vector<Column> columns{};
  std::vector<Row> rows{};

  /// The indices of the columns that have anything in them.
  std::vector<std::size_t> used_columns() const;
  /// The rows' notes, with what several rows share said once.
  std::vector<Footnote> footnotes() const;
};

}  // namespace vkbench::report
