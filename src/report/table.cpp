#include "report/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/group_by.hpp"

namespace vkbench::report {

std::vector<std::size_t> Table::used_columns() const {
  std::vector<std::size_t> used;
  for (std::size_t column = 0; column < columns.size(); ++column)
    if (!std::ranges::all_of(rows, [&](const Row& row) { return row.cell(column).empty(); }))
      used.push_back(column);
  return used;
}

std::vector<Footnote> Table::footnotes() const {
  const auto is_shared = [&](const std::string& note) {
    return std::ranges::all_of(
        rows, [&](const Row& row) { return std::ranges::count(row.notes, note) > 0; });
  };
  std::vector<Footnote> shared;
  std::vector<Footnote> own;
  for (const Row& row : rows) {
    std::vector<std::string> parts;
    for (const std::string& note : row.notes) {
      if (note.empty()) continue;
      if (!is_shared(note))
        parts.push_back(note);
      else if (&row == &rows.front())
        shared.push_back({rows.size() > 1 ? "each row" : "", note});
    }
    if (!parts.empty()) own.push_back({row.cell(0).text, fmt::to_string(fmt::join(parts, "; "))});
  }
  std::vector<Footnote> merged;
  for (const std::vector<Footnote>& alike : group_by(own, &Footnote::text)) {
    std::vector<std::string_view> names;
    std::ranges::transform(alike, std::back_inserter(names), &Footnote::rows);
    merged.push_back({some_of(names), alike.front().text});
  }
  merged.insert(merged.end(), shared.begin(), shared.end());
  return merged;
}

}  // namespace vkbench::report
