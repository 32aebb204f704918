#include "cli/terminal.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

#include "os/environment.hpp"
#include "os/terminal.hpp"
#include "vkbench/error.hpp"

namespace vkbench::cli {
namespace {

constexpr std::string_view wipe_line = "\r\x1b[K";

}  // namespace

report::Palette palette_for(std::FILE* stream) {
  return {.colour = os::terminal_columns(stream) && os::environment("NO_COLOR").empty()};
}

Parameter details_parameter() {
  return {"details", 0, "Print every row and column, in place of the summary", "", Takes::nothing};
}

report::Detail wanted_detail(const Invocation& invocation) {
  return invocation.has("details") ? report::Detail::full : report::Detail::summary;
}

void print(std::string_view text) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!written && errno != EPIPE)
    throw UsageError(fmt::format("cannot write to standard output: {}; send it elsewhere",
                                 std::strerror(errno)));
}

void print_aside(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

void print_error(std::string_view message) {
  // A line at a time, since a compiler's message has several.
  std::string text = palette_for(stderr).paint("error:", report::Style::bad) + ' ';
  for (std::size_t start = 0; start < message.size();) {
    const std::size_t end = std::min(message.find('\n', start), message.size());
    text += (start == 0 ? "" : "  ") + printable(message.substr(start, end - start)) + '\n';
    start = end + 1;
  }
  print_aside(text);
}

ProgressLine::ProgressLine() : enabled_(os::terminal_columns(stderr).has_value()) {}

void ProgressLine::wipe() {
  shown_.clear();
  if (enabled_) print_aside(wipe_line);
}

void ProgressLine::show(std::size_t done, std::size_t total, std::string_view activity) {
  if (!enabled_) return;
  // A line that wraps cannot be wiped.
  const std::string line =
      fmt::format("{:.{}}", fmt::format("[{}/{}] {}", done, total, printable(activity)),
                  os::terminal_columns(stderr).value_or(80) - 1);
  if (line == shown_) return;
  shown_ = line;
  print_aside(fmt::format("{}{}", wipe_line, line));
}

}  // namespace vkbench::cli
