#include "report/terminal/grid.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace vkbench::report {
namespace {

constexpr std::size_t gap = 2;
constexpr std::size_t bar_width = 10;

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (std::size_t time = 0; time < times; ++time) all += text;
  return all;
}

std::string shown_text(const Cell& cell) {
  if (!cell.bar) return printable(cell.text);
  constexpr std::array partial{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const double share = *cell.bar > 0 ? std::min(*cell.bar, 1.0) : 0;
  const auto eighths = static_cast<std::size_t>(std::max(1.0, std::round(share * bar_width * 8)));
  return repeated("█", eighths / 8) + partial.at(eighths % 8);
}

/// Some of a table's columns, side by side.
class Grid {
 public:
  Grid(const Table& table, const std::vector<std::size_t>& columns, std::size_t indent)
      : table_(&table), indent_(indent) {
    for (const std::size_t index : columns) {
      std::size_t width = display_width(printable(table.columns[index].heading));
      for (const Row& row : table.rows)
        width = std::max(width, display_width(shown_text(row.cell(index))));
      slots_.push_back({index, width, table.columns[index].optional});
    }
  }

  /// Takes out optional columns until the rest fit, and returns their indices in order.
  std::vector<std::size_t> fit() {
    std::vector<std::size_t> taken;
    while (width() > page_width) {
      const auto least_needed = std::ranges::max_element(slots_, {}, &Slot::optional);
      if (least_needed->optional == 0 || (slots_.size() <= 2 && !taken.empty())) break;
      taken.push_back(least_needed->index);
      slots_.erase(least_needed);
    }
    std::ranges::sort(taken);
    return taken;
  }

  std::size_t width() const {
    std::size_t sum = indent_;
    for (const Slot& slot : slots_) sum += slot.width + (&slot == slots_.data() ? 0 : gap);
    return sum;
  }

  std::string text(const Palette& palette) const {
    Row headings;
    for (const Column& column : table_->columns)
      headings.cells.push_back({column.heading, Style::dim});
    std::string text = palette.paint(group_line(), Style::dim) + row_line(headings, palette);
    for (const Row& row : table_->rows) {
      if (!row.section.empty())
        text += palette.paint(wrap(std::string(indent_, ' '), row.section), Style::dim);
      text += row_line(row, palette);
    }
    return text;
  }

 private:
  struct Slot {
    std::size_t index;
    std::size_t width;
    int optional;
  };

  std::string finished(const std::string& line) const {
    const std::size_t last = line.find_last_not_of(' ');
    if (last == std::string::npos) return "";
    return std::string(indent_, ' ') + line.substr(0, last + 1) + '\n';
  }

  std::string row_line(const Row& row, const Palette& palette) const {
    std::string line;
    for (const Slot& slot : slots_) {
      const Cell cell = row.cell(slot.index);
      const std::string text = shown_text(cell);
      const std::string padding(slot.width - display_width(text), ' ');
      const std::string painted = palette.paint(text, cell.style);
      line +=
          table_->columns[slot.index].align == Align::left ? painted + padding : padding + painted;
      line.append(gap, ' ');
    }
    return finished(line);
  }

  /// Each group's heading, in the middle of a rule as wide as its columns.
  std::string group_line() const {
    std::string line;
    for (auto slot = slots_.begin(); slot != slots_.end();) {
      const std::string& group = table_->columns[slot->index].group;
      std::size_t span = 0;
      for (; slot != slots_.end() && table_->columns[slot->index].group == group; ++slot)
        span += slot->width + gap;
      const std::string label = ' ' + group + ' ';
      const std::size_t rule = span - std::min(span, display_width(label) + gap);
      line += group.empty() ? std::string(span, ' ')
                            : repeated("─", rule / 2) + label + repeated("─", rule - rule / 2) +
                                  std::string(gap, ' ');
    }
    return finished(line);
  }

  const Table* table_;
  std::size_t indent_;
  std::vector<Slot> slots_;
};

std::string footnote_lines(const std::vector<Footnote>& footnotes, std::size_t indent) {
  constexpr std::size_t widest_lead = 26;
  std::size_t lead_width = 0;
  for (const Footnote& footnote : footnotes)
    if (const std::size_t width = display_width(printable(footnote.rows)); width <= widest_lead)
      lead_width = std::max(lead_width, width);
  const std::string margin(indent + gap, ' ');
  std::string text;
  for (const auto& [rows, note] : footnotes) {
    const std::string names = printable(rows);
    if (names.empty())
      text += wrap(margin, note);
    else if (display_width(names) > lead_width)
      text += wrap(margin, names + ':') + wrap(margin + std::string(gap, ' '), note);
    else
      text += wrap(margin + names + ':' + std::string(lead_width - display_width(names) + 1, ' '),
                   note);
  }
  return text;
}

}  // namespace

std::string grid_text(const Table& table, const Palette& palette, Detail detail,
                      std::size_t indent) {
  std::string text;
  for (std::vector<std::size_t> columns = table.used_columns(); !columns.empty();) {
    Grid grid(table, columns, indent);
    const std::size_t names = columns.front();
    columns = grid.fit();
    text += (text.empty() ? "" : "\n") + grid.text(palette);
    if (detail == Detail::summary) break;
    if (!columns.empty()) columns.insert(columns.begin(), names);
  }
  text += palette.paint(footnote_lines(table.footnotes(), indent), Style::dim);
  for (const Row& row : table.rows) {
    if (row.block.empty()) continue;
    if (table.rows.size() > 1)
      text +=
          '\n' + palette.paint(wrap(std::string(indent, ' '), row.cell(0).text + ':'), Style::bold);
    text += row.block;
  }
  return text;
}

}  // namespace vkbench::report
