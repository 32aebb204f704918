#include <fmt/core.h>

#include "report/html/parts.hpp"
#include "report/markup.hpp"

namespace vkbench::report {
namespace {

/// A phone has room for a bar, but not for every column of text.
bool is_hidden_on_phones(const Column& column) {
  return column.optional > 0 && !column.heading.empty();
}

std::string classes_of(const Column& column) {
  return fmt::format("{}{}", column.align == Align::left ? "left" : "right",
                     is_hidden_on_phones(column) ? " not-on-phones" : "");
}

std::string cell_html(const Cell& cell, const Column& column, bool is_a_name) {
  constexpr std::size_t longest_unbroken = 14;
  constexpr std::size_t longest_in_a_column = 48;
  const std::size_t width = display_width(cell.text);
  const std::string bar =
      cell.bar ? fmt::format(R"(<span class="track"><i style="width:{:.1f}%"></i></span>)",
                             *cell.bar > 0 ? 100 * std::min(*cell.bar, 1.0) : 0)
               : "";
  return fmt::format(R"(<td class="{} {}{}">{}{}</td>)", classes_of(column),
                     style_class(cell.style),
                     width <= longest_unbroken     ? " short"
                     : width > longest_in_a_column ? " long"
                                                   : "",
                     is_a_name ? name_html(cell.text) : html_text(cell.text), bar);
}

/// The groups' headings, each across its columns. Empty if there are none.
std::string group_row(const std::vector<Column>& columns, std::string_view css_class) {
  if (std::ranges::all_of(columns, &std::string::empty, &Column::group)) return "";
  std::string cells;
  for (auto first = columns.begin(); first != columns.end();) {
    const auto last = std::find_if(
        first, columns.end(), [&](const Column& column) { return column.group != first->group; });
    cells += fmt::format(R"(<th colspan="{}">{}</th>)", last - first, html_text(first->group));
    first = last;
  }
  return fmt::format(R"(<tr class="groups {}">{}</tr>)", css_class, cells);
}

std::string headings_html(std::vector<Column> columns) {
  std::string cells;
  for (const Column& column : columns)
    cells +=
        fmt::format(R"(<th class="{}">{}</th>)", classes_of(column), html_text(column.heading));
  const std::string all_groups = group_row(columns, "not-on-phones");
  std::erase_if(columns, is_hidden_on_phones);
  return fmt::format("<thead>{}{}<tr>{}</tr></thead>", all_groups, group_row(columns, "on-phones"),
                     cells);
}

std::string table_html(const Table& table) {
  const std::vector<std::size_t> used = table.used_columns();
  if (used.empty()) return "";
  std::vector<Column> columns;
  columns.reserve(used.size());
  for (const std::size_t column : used) columns.push_back(table.columns[column]);
  std::string html = R"(<div class="scrolls"><table class="brief">)" +
                     headings_html(std::move(columns)) + "<tbody>\n";
  for (const Row& row : table.rows) {
    html += "<tr>";
    for (const std::size_t column : used)
      html += cell_html(row.cell(column), table.columns[column], column == 0);
    html += "</tr>\n";
  }
  html += "</tbody></table></div>";
  for (const auto& [rows, note] : table.footnotes())
    html += fmt::format(R"(<p class="note">{}{}</p>)",
                        rows.empty() ? "" : "<b>" + name_html(rows) + ":</b> ", html_text(note));
  return html;
}

std::string facts_html(std::span<const Fact> facts) {
  std::string items;
  for (const Fact& fact : facts)
    items += fmt::format("<li><span>{}</span> <b>{}</b></li>", html_text(fact.name),
                         html_text(fact.value));
  return items.empty() ? "" : R"(<ul class="facts">)" + items + "</ul>";
}

}  // namespace

std::string_view style_class(Style style) {
  constexpr std::array classes{"plain", "bold", "dim", "good", "bad", "caution"};
  return classes.at(static_cast<std::size_t>(style));
}

std::string answers_html(std::span<const Answer> answers) {
  std::string html;
  for (const Answer& answer : answers) {
    std::string notes;
    for (const std::string& note : answer.notes)
      notes += R"(<p class="aside">)" + html_text(note) + "</p>";
    if (!answer.to_paste.empty()) notes += "<pre>" + html_text(answer.to_paste) + "</pre>";
    html += fmt::format(R"(<article class="card{}"><h3 class="{}">{}</h3>{}{}{}</article>)"
                        "\n",
                        answer.table.rows.empty() ? " across" : "", style_class(answer.style),
                        html_text(answer.headline), facts_html(answer.facts),
                        table_html(answer.table), notes);
  }
  return html.empty() ? "" : R"(<div class="cards">)" + html + "</div>\n";
}

}  // namespace vkbench::report
