#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "cli/command.hpp"
#include "report/table.hpp"

namespace vkbench::cli {

report::Palette palette_for(std::FILE* stream);

Parameter details_parameter();
report::Detail wanted_detail(const Invocation& invocation);

/// Writes to standard output. A closed pipe is no error; any other failure throws UsageError.
void print(std::string_view text);
/// Writes to standard error, with nothing escaped.
void print_aside(std::string_view text);
void print_error(std::string_view message);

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
