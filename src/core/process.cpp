#include "core/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <deque>
#include <fstream>
#include <memory>
#include <thread>

#include "core/files.hpp"
#include "vkbench/error.hpp"

namespace vkbench {
namespace {

/// A program, and all that it starts in turn.
class ProcessGroup {
 public:
  ProcessGroup(std::vector<std::string>& words, const std::filesystem::path& folder,
               const std::filesystem::path& log) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    const std::shared_ptr<void> free_files(&files, posix_spawn_file_actions_destroy);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&files, folder.c_str());

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    const std::shared_ptr<void> free_attributes(&attributes, posix_spawnattr_destroy);
    sigset_t every_signal;
    sigfillset(&every_signal);
    posix_spawnattr_setsigdefault(&attributes, &every_signal);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    if (const int error =
            posix_spawnp(&leader_, arguments[0], &files, &attributes, arguments.data(), environ))
      throw UsageError(fmt::format("cannot start '{}': {}; install it, or give its path", words[0],
                                   std::strerror(error)));
  }
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup() {
    kill(-leader_, SIGKILL);
    waitpid(leader_, nullptr, 0);
  }

  /// Empty while it runs. It is not reaped, so that the group's id stays ours.
  std::optional<siginfo_t> ending() const {
    siginfo_t info{};
    waitid(P_PID, static_cast<id_t>(leader_), &info, WEXITED | WNOHANG | WNOWAIT);
    return info.si_pid == leader_ ? std::optional(info) : std::nullopt;
  }

 private:
  pid_t leader_ = 0;
};

/// Each after a line break.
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

}  // namespace

std::string ProgramRunner::run(std::vector<std::string> words,
                               const std::filesystem::path& folder) const {
  // Time is counted in these, so that a pause with Ctrl-Z does not look like a hang.
  constexpr std::chrono::milliseconds tick(2);
  const TemporaryFolder scratch;
  const std::filesystem::path log = scratch.path() / "log";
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
  return last_lines(log);
}

}  // namespace vkbench
