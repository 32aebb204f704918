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
/// From now on the first Ctrl-C or SIGTERM only sets the flag, which child processes share; a
/// second ends the process.
const std::atomic<bool>& catch_interrupts();
void stop_catching_interrupts();

/// One line on standard error, if that is a terminal. It is wiped on destruction, even if a child
/// process drew it.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(std::size_t done, std::size_t total, std::string_view activity);

 private:
  bool enabled_;
  std::string shown_;
};

}  // namespace vkbench::cli
