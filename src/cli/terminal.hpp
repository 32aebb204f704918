#pragma once

#include <atomic>
#include <cstdio>
#include <string>
#include <string_view>

#include "report/text.hpp"

namespace vkbench::cli {

report::Palette palette_for(std::FILE* stream);

/// To standard output. A closed pipe is no error; any other failure throws UsageError.
void print(std::string_view text);
/// To standard error, as it is.
void print_aside(std::string_view text);
void print_error(std::string_view message);

/// Makes a closed pipe and a file-size limit fail a write, and not end the process.
void survive_failed_writes();
/// A flag that child processes share, if they are forked after the first call.
std::atomic<bool>& interruption();
/// From now on the first Ctrl-C or SIGTERM only sets that flag; a second ends the process.
std::atomic<bool>& catch_interrupts();
void stop_catching_interrupts();

/// One line on standard error, if that is a terminal. It is wiped on destruction, even if a child
/// process drew it.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { wipe(); }

  void wipe();
  bool is_shown() const { return enabled_; }
  void show(std::size_t done, std::size_t total, std::string_view activity);

 private:
  bool enabled_;
  std::string shown_;
};

}  // namespace vkbench::cli
