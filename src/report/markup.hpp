#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Text from users and drivers, made safe to stand in each kind of document.
namespace vkbench::report {

/// Escapes text for an element's content or a quoted attribute.
std::string html_text(std::string_view text);

/// Escapes a case's name. A name that is too long for a phone may break between its parts.
std::string name_html(std::string_view name);

std::string markdown_text(std::string_view text);

/// Puts text in single quotes, for a command that the reader may paste.
std::string shell_word(std::string_view text);

/// Quotes a field where needed, and puts an apostrophe before what a spreadsheet would run.
std::string csv_field(std::string_view text);

/// Every cell is escaped, and a column whose cells are all empty is left out. A heading that ends
/// in a colon aligns its column to the right.
std::string markdown_table(const std::vector<std::string_view>& headings,
                           std::span<const std::vector<std::string>> rows);

/// A list of the escaped items, after an empty line. Empty if there are no items.
std::string markdown_list(std::span<const std::string> items);

}  // namespace vkbench::report
