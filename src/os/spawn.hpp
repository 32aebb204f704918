#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace vkbench::os {

struct SpawnOptions {
  std::filesystem::path folder{};              ///< Where it runs; empty for the current folder
  std::filesystem::path output = "/dev/null";  ///< For standard output and standard error
  std::optional<int> input{};                  ///< A descriptor; by default there is no input
  pid_t group = 0;                             ///< The process group to join; 0 for a new one
};

/// The words as C's null-ended list, which points into them.
std::vector<char*> c_strings(std::vector<std::string>& words);
/// Throws UsageError. `error` is a value of errno.
[[noreturn]] void refuse_to_start(const std::string& program, int error);

/// Starts a program, which no shell sees, and gives its id. Throws UsageError.
pid_t spawn(std::vector<std::string> words, const SpawnOptions& options);

/// Cleans up after this process if it is killed, when no destructor runs. It is a shell, in a
/// process group of its own, that waits for this process to end and then runs `script`.
class ExitHook {
 public:
  /// The script has `argument` as $1. Throws UsageError.
  explicit ExitHook(const std::string& script, const std::string& argument = "");
  ExitHook(const ExitHook&) = delete;
  ExitHook& operator=(const ExitHook&) = delete;
  /// Ends the hook's whole group, without running the script.
  ~ExitHook();

  /// False in a bare container, which has no shell, and whose temporary files end with it.
  static bool has_shell();

  pid_t group() const { return shell_; }

 private:
  pid_t shell_ = 0;
  int pipe_end_ = -1;  ///< The system closes it when this process ends, which wakes the shell
};

}  // namespace vkbench::os
