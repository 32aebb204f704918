#pragma once

#include <filesystem>
#include <string>

#include "cli/command.hpp"
#include "harness/harness.hpp"

// Where a finished run goes.
namespace vkbench::cli {

/// Checks the outputs' paths before the run, so that a bad one costs no results. Throws UsageError.
void reserve_outputs(const Invocation& invocation, const harness::Settings& settings);

/// Adds the version, the command line and the label.
void sign_run(Run& run, const Invocation& invocation);
/// A run that measured nothing replaces no file. Throws UsageError.
void save_result(const Run& run, const std::string& path);
/// Calls `write`, and says whether it worked. One output's failure must not cost another.
bool deliver(const std::function<void()>& write);

/// Signs the run and words its verdicts, then saves and prints it. False on failure.
bool deliver_run(Run& run, const Invocation& invocation);

/// Names the first failure on standard error, since standard output may have gone to a file. A
/// terminal that has just shown the table is not told twice.
void print_failures(const Run& run, std::string_view format);
Exit exit_code(const Run& run, bool usage_error);

// A slip on the command line, such as a forgotten name, must not cost the user a file.

enum class ExistingFile : std::uint8_t {
  nothing,  ///< The file is missing or empty, or is a stream
  result,
  other,
};
ExistingFile existing_file_at(const std::filesystem::path& path);

/// Throws UsageError unless --json may replace what is there.
void require_replaceable_by_result(const std::filesystem::path& path);
/// Throws UsageError unless `report -o` may replace what is there with that format.
void require_replaceable_by_report(const std::filesystem::path& path, const std::string& format);

}  // namespace vkbench::cli
