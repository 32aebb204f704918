#pragma once

#include <string>
#include <string_view>

namespace vkbench {

/// Escapes control characters, so that text from a user or a driver cannot drive a terminal.
std::string printable(std::string_view text);

/// Joins the lines of a message, such as a compiler's, for one cell of a table or one sentence.
std::string on_one_line(const std::string& message);

}  // namespace vkbench
