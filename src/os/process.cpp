#include "os/process.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <deque>
#include <fstream>
#include <thread>

#include "os/files.hpp"
#include "os/spawn.hpp"
#include "vkbench/error.hpp"

namespace vkbench::os {
namespace {

/// A program, and all that it starts in turn. They end with this, or with this process.
class ProcessGroup {
 public:
  ProcessGroup(const std::vector<std::string>& words, const std::filesystem::path& folder,
               const std::filesystem::path& log)
      : program_(spawn(words, {.folder = folder, .output = log, .group = hook_.group()})) {}
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup() {
    kill(-hook_.group(), SIGKILL);
    kill(program_, SIGKILL);  // It may have left the group
    waitpid(program_, nullptr, 0);
  }

  /// How the program ended, or empty while it runs. It is not reaped, so that its id stays ours.
  std::optional<siginfo_t> ending() const {
    siginfo_t info{};
    waitid(P_PID, static_cast<id_t>(program_), &info, WEXITED | WNOHANG | WNOWAIT);
    return info.si_pid == program_ ? std::optional(info) : std::nullopt;
  }

 private:
  ExitHook hook_{"kill -s KILL 0"};
  pid_t program_;
};

/// The log's last few lines, each after a line break.
std::string last_lines(const std::filesystem::path& log) {
  constexpr std::size_t lines_shown = 10;
  constexpr std::streamoff bytes_read = 4 * KiB;
  std::ifstream file(log, std::ios::ate);
  file.seekg(std::max<std::streamoff>(file.tellg() - bytes_read, 0));
  std::deque<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (!line.empty()) lines.push_back('\n' + line);
    if (lines.size() > lines_shown) lines.pop_front();
  }
  return fmt::to_string(fmt::join(lines, ""));
}

std::string last_words(const std::filesystem::path& log) {
  const std::string lines = last_lines(log);
  return lines.empty() ? "" : ". It said:" + lines;
}

void run_to_end(const ProgramRunner& runner, const std::vector<std::string>& words,
                const std::filesystem::path& folder, const std::filesystem::path& log) {
  const auto& [timeout, interrupted] = runner;
  // Time is counted in these, so that a pause with Ctrl-Z does not look like a hang.
  constexpr std::chrono::milliseconds tick(2);
  const ProcessGroup group(words, folder, log);
  std::optional<siginfo_t> ending;
  for (Nanoseconds waited{}; !(ending = group.ending()); waited += tick) {
    if (interrupted != nullptr && *interrupted) throw Unsupported("interrupted");
    if (waited > timeout)
      throw UsageError(fmt::format("'{}' timed out after {}; raise --timeout{}", words[0],
                                   format_duration(timeout.count()), last_words(log)));
    std::this_thread::sleep_for(tick);
  }
  if (ending->si_code != CLD_EXITED)
    throw UsageError(fmt::format("'{}' crashed ({}){}", words[0], strsignal(ending->si_status),
                                 last_words(log)));
  if (ending->si_status != 0)
    throw UsageError(fmt::format("'{}' failed with exit code {}{}", words[0], ending->si_status,
                                 last_words(log)));
}

}  // namespace

void ProgramRunner::run(const std::vector<std::string>& words,
                        const std::filesystem::path& folder) const {
  const TemporaryFolder scratch;
  run_to_end(*this, words, folder, scratch.path() / "log");
}

std::string ProgramRunner::output_of(const std::vector<std::string>& words,
                                     const std::filesystem::path& folder) const {
  const TemporaryFolder scratch;
  run_to_end(*this, words, folder, scratch.path() / "log");
  return read_file(scratch.path() / "log", GiB);
}

}  // namespace vkbench::os
