#include "report/markup.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/text.hpp"

namespace vkbench::report {
namespace {

/// Both HTML and Markdown read a numeric character reference as the plain character.
std::string with_references(std::string_view text, std::string_view special) {
  std::string safe;
  for (const char c : printable(text)) {
    if (special.find(c) == std::string_view::npos)
      safe += c;
    else
      safe += fmt::format("&#{};", static_cast<int>(c));
  }
  return safe;
}

}  // namespace

std::string html_text(std::string_view text) { return with_references(text, "&<>\"'"); }

std::string name_html(std::string_view name) {
  constexpr std::size_t fits_on_a_phone = 34;
  if (display_width(name) <= fits_on_a_phone) return html_text(name);
  std::string html;
  for (const char c : html_text(name)) html += c + std::string(c == '/' || c == ',' ? "<wbr>" : "");
  return html;
}

std::string markdown_text(std::string_view text) {
  return with_references(text, "&<>\\`*_[]|#~$@");
}

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + '\'';
}

std::string csv_field(std::string_view text) {
  std::string field = printable(text);
  const std::size_t first = field.find_first_not_of(' ');
  if (first != std::string::npos && field.find_first_of("=+-@") == first) field.insert(0, "'");
  if (field.find_first_of(",;\"") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char c : field) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string markdown_table(const std::vector<std::string_view>& headings,
                           std::span<const std::vector<std::string>> rows) {
  if (rows.empty()) return "";
  std::vector<std::string> lines(rows.size() + 2, "|");
  for (std::size_t column = 0; column < headings.size(); ++column) {
    if (std::ranges::all_of(rows, [&](const auto& row) { return row[column].empty(); })) continue;
    const std::string_view heading = headings[column];
    lines[0] += fmt::format(" {} |", heading.substr(0, heading.find(':')));
    lines[1] += heading.ends_with(':') ? "--:|" : "---|";
    for (std::size_t row = 0; row < rows.size(); ++row)
      lines[row + 2] += fmt::format(" {} |", markdown_text(rows[row][column]));
  }
  std::string table;
  for (const std::string& line : lines) table += line + '\n';
  return table;
}

std::string markdown_list(std::span<const std::string> items) {
  std::string list = items.empty() ? "" : "\n";
  for (const std::string& item : items) list += "- " + markdown_text(item) + '\n';
  return list;
}

}  // namespace vkbench::report
