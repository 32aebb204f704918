#pragma once

#include <sys/types.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace vkbench::os {

using Variables = std::map<std::string, std::string>;

/// How a program ended.
struct Ending {
  int code = 0;
  int signal = 0;  ///< 0 if it exited by itself

  /// Such as "exit code 3" or "Segmentation fault". Empty if it succeeded.
  std::string failure() const;
  /// True if it was told to stop, as by Ctrl-C.
  bool is_interruption() const;
  /// Ends this process by the same signal, if there was one, so that a shell sees no difference.
  void repeat_signal() const;
};

/// A program that runs as if in this process's place: it has the same input, output and terminal,
/// and gets the signals that are sent here. There may be one at a time.
class ForegroundProgram {
 public:
  /// It gets this process's environment, with `changed` variables. Throws UsageError.
  ForegroundProgram(std::vector<std::string> words, const Variables& changed);

  /// Empty while it runs.
  const std::optional<Ending>& ending();

 private:
  pid_t id_ = 0;
  std::optional<Ending> ending_;
  std::vector<std::shared_ptr<void>> restore_handlers_;
};

}  // namespace vkbench::os
