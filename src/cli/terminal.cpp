#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "core/shared_memory.hpp"
#include "vkbench/error.hpp"

namespace vkbench::cli {
namespace {

constexpr std::string_view wipe_line = "\r\x1b[K";

struct Interruption {
  std::atomic<bool> happened;
};

bool is_terminal(std::FILE* stream) {
  const char* kind = std::getenv("TERM");
  return isatty(fileno(stream)) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

}  // namespace

report::Palette palette_for(std::FILE* stream) {
  const char* no_colour = std::getenv("NO_COLOR");
  return {.colour = is_terminal(stream) && (no_colour == nullptr || *no_colour == '\0')};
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

void survive_failed_writes() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
}

std::atomic<bool>& interruption() { return shared_with_children<Interruption>().happened; }

std::atomic<bool>& catch_interrupts() {
  static std::atomic<bool>& interrupted = interruption();
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  return interrupted;
}

void stop_catching_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) static_cast<void>(std::signal(signal, SIG_DFL));
}

ProgressLine::ProgressLine() : enabled_(is_terminal(stderr)) {}

void ProgressLine::wipe() {
  shown_.clear();
  if (enabled_) print_aside(wipe_line);
}

void ProgressLine::show(std::size_t done, std::size_t total, std::string_view activity) {
  if (!enabled_) return;
  winsize window{};
  ioctl(fileno(stderr), TIOCGWINSZ, &window);
  // A line that wraps cannot be wiped.
  const std::string line =
      fmt::format("{:.{}}", fmt::format("[{}/{}] {}", done, total, printable(activity)),
                  window.ws_col > 0 ? window.ws_col - 1 : 79);
  if (line == shown_) return;
  shown_ = line;
  print_aside(fmt::format("{}{}", wipe_line, line));
}

}  // namespace vkbench::cli
