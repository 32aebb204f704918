#include "os/worker_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>
#include <thread>
#include <vector>

#include "os/environment.hpp"
#include "os/signals.hpp"
#include "os/spawn.hpp"
#include "vkbench/error.hpp"

namespace vkbench::os {
namespace {

/// This variable marks a worker. It holds the ids of its parent, its socket and the shared memory.
constexpr const char* worker_variable = "VKBENCH_WORKER";

/// The shared memory is System V's kind, since `ulimit -f` limits even a file that is in memory.
int shared_memory_id = -1;

[[noreturn]] void fail_to_start(int error) {
  throw DeviceError(
      fmt::format("cannot start a worker process: {}; check that /proc is mounted, and the limits "
                  "on processes and shared memory",
                  std::strerror(error)));
}

/// The signals that are held back until a worker is ready to catch them.
sigset_t interrupt_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM}) sigaddset(&signals, signal);
  return signals;
}

pid_t spawn_worker(int socket) {
  // This is argv, but for a program that the dynamic loader was told to run. It then has the
  // loader's own arguments too, as it must, since /proc/self/exe is the loader.
  std::ifstream command_line("/proc/self/cmdline");
  std::vector<std::string> words;
  for (std::string word; std::getline(command_line, word, '\0');) words.push_back(word);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  const std::shared_ptr<void> free_attributes(&attributes, posix_spawnattr_destroy);
  const sigset_t blocked = interrupt_signals();
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  fcntl(socket, F_SETFD, 0);
  setenv(worker_variable, fmt::format("{} {} {}", getpid(), socket, shared_memory_id).c_str(), 1);
  pid_t id = 0;
  const int error =
      posix_spawn(&id, "/proc/self/exe", nullptr, &attributes, c_strings(words).data(), environ);
  unsetenv(worker_variable);
  if (error != 0) fail_to_start(error);
  return id;
}

}  // namespace

SharedState& shared_state() {
  static SharedState& state = []() -> SharedState& {
    const bool is_new = shared_memory_id < 0;
    if (is_new) shared_memory_id = shmget(IPC_PRIVATE, sizeof(SharedState), 0600);
    if (shared_memory_id < 0) fail_to_start(errno);
    void* memory = shmat(shared_memory_id, nullptr, 0);
    if (reinterpret_cast<std::intptr_t>(memory) == -1) fail_to_start(errno);
    shmctl(shared_memory_id, IPC_RMID, nullptr);  // It goes once no process has it attached
    return is_new ? *new (memory) SharedState{} : *static_cast<SharedState*>(memory);
  }();
  return state;
}

WorkerProcess::WorkerProcess() {
  for (Activity& each : shared_state().activities) std::construct_at(&each);
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));  // If ignored, its status would be lost
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start(errno);
  channel_.emplace(ends[0]);
  const Channel workers_end(ends[1]);
  id_ = spawn_worker(ends[1]);
}

WorkerProcess::~WorkerProcess() {
  using namespace std::chrono_literals;
  if (!status()) kill(id_, SIGKILL);
  // A worker that is stuck inside the kernel cannot die, so it is not waited for long.
  for (Nanoseconds waited{}; !status() && waited < 2s; waited += 1ms)
    std::this_thread::sleep_for(1ms);
}

const std::optional<ExitStatus>& WorkerProcess::status() {
  if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) == id_)
    status_ =
        WIFSIGNALED(status)
            ? ExitStatus{false, WTERMSIG(status) == SIGKILL, strsignal(WTERMSIG(status))}
            : ExitStatus{status == 0, false, fmt::format("exit code {}", WEXITSTATUS(status))};
  return status_;
}

std::optional<Channel> join_parent() {
  pid_t parent = 0;
  int socket = 0;
  if (!(std::istringstream(environment(worker_variable)) >> parent >> socket >> shared_memory_id))
    return std::nullopt;
  unsetenv(worker_variable);  // A manifest's command may be vkbench itself
  fcntl(socket, F_SETFD, FD_CLOEXEC);
  prctl(PR_SET_NAME, "vkbench");
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) exit_at_once();
  // When memory runs out, the system must take the worker and not its parent.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  catch_interrupts();
  const sigset_t blocked = interrupt_signals();
  sigprocmask(SIG_UNBLOCK, &blocked, nullptr);
  return std::optional<Channel>(socket);
}

void exit_at_once() { std::_Exit(EXIT_SUCCESS); }

}  // namespace vkbench::os
