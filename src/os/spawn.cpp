#include "os/spawn.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <paths.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <memory>

#include "vkbench/error.hpp"

namespace vkbench::os {

std::vector<char*> c_strings(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

void refuse_to_start(const std::string& program, int error) {
  throw UsageError(fmt::format("cannot start '{}': {}; install it, or give its path", program,
                               std::strerror(error)));
}

pid_t spawn(std::vector<std::string> words, const SpawnOptions& options) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  const std::shared_ptr<void> free_files(&files, posix_spawn_file_actions_destroy);
  if (options.input)
    posix_spawn_file_actions_adddup2(&files, *options.input, STDIN_FILENO);
  else
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, options.output.c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  if (!options.folder.empty()) posix_spawn_file_actions_addchdir_np(&files, options.folder.c_str());

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  const std::shared_ptr<void> free_attributes(&attributes, posix_spawnattr_destroy);
  sigset_t every_signal;
  sigfillset(&every_signal);
  posix_spawnattr_setsigdefault(&attributes, &every_signal);
  posix_spawnattr_setpgroup(&attributes, options.group);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  pid_t id = 0;
  if (const int error = posix_spawnp(&id, words[0].c_str(), &files, &attributes,
                                     c_strings(words).data(), environ))
    refuse_to_start(words[0], error);
  return id;
}

bool ExitHook::has_shell() { return access(_PATH_BSHELL, X_OK) == 0; }

ExitHook::ExitHook(const std::string& script, const std::string& argument) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw UsageError(
        fmt::format("cannot make a pipe: {}; raise `ulimit -n`", std::strerror(errno)));
  const auto close_end = [](const int* end) { close(*end); };
  const std::unique_ptr<int, decltype(close_end)> reading(ends.data());
  std::unique_ptr<int, decltype(close_end)> writing(&ends[1]);
  shell_ = spawn({_PATH_BSHELL, "-c", "read -r line; " + script, "vkbench-exit-hook", argument},
                 {.input = *reading});
  pipe_end_ = *writing.release();
}

ExitHook::~ExitHook() {
  kill(-shell_, SIGKILL);
  waitpid(shell_, nullptr, 0);
  close(pipe_end_);
}

}  // namespace vkbench::os
