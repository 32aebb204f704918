#include "base/plain_text.hpp"

#include <fmt/core.h>

#include <sstream>

namespace vkbench {

std::string printable(std::string_view text) {
  std::string safe;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const auto next = static_cast<unsigned char>(at + 1 < text.size() ? text[at + 1] : 0);
    if (byte == 0xc2 && next >= 0x80 && next <= 0x9f) {  // The C1 controls, in UTF-8
      safe += fmt::format("\\u{:04x}", next);
      ++at;
    } else if (const std::string_view three = text.substr(at, 3);
               three == "\ufffe" || three == "\uffff") {  // XML cannot hold them
      safe += three == "\ufffe" ? "\\ufffe" : "\\uffff";
      at += 2;
    } else if (byte < 0x20 || byte == 0x7f) {
      safe += fmt::format("\\x{:02x}", byte);
    } else {
      safe += text[at];
    }
  }
  return safe;
}

std::string on_one_line(const std::string& message) {
  std::string text;
  std::istringstream lines(message);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (!text.empty()) text += text.ends_with(':') ? " " : "; ";
    text += line.substr(0, line.find_last_not_of(" \r") + 1);
  }
  return text;
}

}  // namespace vkbench
