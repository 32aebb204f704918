#include "os/foreground.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

#include "os/spawn.hpp"

namespace vkbench::os {
namespace {

constexpr std::array forwarded_signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

std::atomic<pid_t> foreground_id = 0;

/// The terminal signals the whole process group, so the program has had those already.
void forward_signal(int signal, siginfo_t* info, void* /*context*/) {
  const pid_t id = foreground_id;
  if (id != 0 && info->si_code != SI_KERNEL && info->si_pid != id) kill(id, signal);
}

/// Forwards a signal for as long as the result is held, unless it is ignored, as by nohup.
std::shared_ptr<void> start_forwarding(int signal) {
  struct sigaction before{};
  sigaction(signal, nullptr, &before);
  struct sigaction action{};
  action.sa_sigaction = forward_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  if (before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  return {nullptr, [=](void* /*null*/) { sigaction(signal, &before, nullptr); }};
}

std::vector<std::string> environment_with(const Variables& changed) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry)
    if (!changed.contains({*entry, std::strcspn(*entry, "=")})) entries.emplace_back(*entry);
  for (const auto& [name, value] : changed) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

}  // namespace

std::string Ending::failure() const {
  if (signal != 0) return strsignal(signal);
  return code != 0 ? fmt::format("exit code {}", code) : "";
}

bool Ending::is_interruption() const { return signal == SIGINT || signal == SIGTERM; }

void Ending::repeat_signal() const {
  if (signal == 0) return;
  prctl(PR_SET_DUMPABLE, 0);  // A core file of this process would replace the program's
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

ForegroundProgram::ForegroundProgram(std::vector<std::string> words, const Variables& changed) {
  // A signal must wait until there is a program to take it.
  sigset_t every_signal;
  sigset_t blocked_before;
  sigfillset(&every_signal);
  pthread_sigmask(SIG_BLOCK, &every_signal, &blocked_before);
  const std::shared_ptr<sigset_t> unblock(
      &blocked_before, [](sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); });
  for (const int signal : forwarded_signals) restore_handlers_.push_back(start_forwarding(signal));
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));  // If ignored, its status would be lost

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  const std::shared_ptr<void> free_attributes(&attributes, posix_spawnattr_destroy);
  posix_spawnattr_setsigmask(&attributes, &blocked_before);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  std::vector<std::string> variables = environment_with(changed);
  if (const int error = posix_spawnp(&id_, words.front().c_str(), nullptr, &attributes,
                                     c_strings(words).data(), c_strings(variables).data()))
    refuse_to_start(words.front(), error);
  foreground_id = id_;
}

const std::optional<Ending>& ForegroundProgram::ending() {
  if (int status = 0; !ending_ && waitpid(id_, &status, WNOHANG) == id_) {
    foreground_id = 0;
    ending_ = WIFSIGNALED(status) ? Ending{128 + WTERMSIG(status), WTERMSIG(status)}
                                  : Ending{WEXITSTATUS(status)};
  }
  return ending_;
}

}  // namespace vkbench::os
