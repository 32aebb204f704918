#include "worker/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <memory>
#include <system_error>
#include <thread>
#include <utility>

namespace vkbench::worker {
namespace {

using namespace std::chrono_literals;

/// No more than this is counted at a time, so that a pause with Ctrl-Z does not look like a hang.
constexpr std::chrono::milliseconds tick(100);

using Length = std::uint64_t;  // It goes before each message

class Pipe {
 public:
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot start a worker process");
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (const int end : ends_) close(end);
  }

  void send(std::string_view message) const {
    const Length length = message.size();
    write_whole({reinterpret_cast<const char*>(&length), sizeof length});
    write_whole(message);
  }

  void stop_sending() { close(std::exchange(ends_[1], -1)); }

  enum class Heard : std::uint8_t { something, nothing, end };
  /// Waits for a tick at most.
  Heard listen(const Send& receive) {
    pollfd readable{ends_[0], POLLIN, 0};
    if (poll(&readable, 1, tick.count()) <= 0) return Heard::nothing;
    std::array<char, 64 * KiB> chunk{};
    const ssize_t count = read(ends_[0], chunk.data(), chunk.size());
    if (count <= 0) return Heard::end;
    unread_.append(chunk.data(), count);
    for (Length length = 0; unread_.size() >= sizeof length;) {
      std::memcpy(&length, unread_.data(), sizeof length);
      if (unread_.size() - sizeof length < length) break;
      receive(std::string_view(unread_).substr(sizeof length, length));
      unread_.erase(0, sizeof length + length);
    }
    return Heard::something;
  }

 private:
  void write_whole(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = write(ends_[1], bytes.data(), bytes.size());
      if (count < 0) std::_Exit(EXIT_FAILURE);  // Nobody is listening
      bytes.remove_prefix(count);
    }
  }

  std::array<int, 2> ends_{};
  std::string unread_;
};

class Child {
 public:
  /// `body` must not throw.
  explicit Child(const std::function<void()>& body) {
    const pid_t parent = getpid();
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL));  // If ignored, its status would be lost
    static_cast<void>(std::fflush(nullptr));
    id_ = fork();
    if (id_ < 0)
      throw std::system_error(errno, std::generic_category(), "cannot start a worker process");
    if (id_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) std::_Exit(EXIT_FAILURE);
    // When memory runs out, the system must take the worker and not its parent.
    std::ofstream("/proc/self/oom_score_adj") << 1000;
    [&]() noexcept { body(); }();
    const os::Watched watched(os::ExternalCode::driver, "unloading the Vulkan driver");
    std::exit(EXIT_SUCCESS);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  /// One that is stuck inside the kernel cannot die, so it is not waited for long.
  ~Child() {
    if (!status()) kill(id_, SIGKILL);
    for (Nanoseconds waited{}; !status() && waited < 2s; waited += 1ms)
      std::this_thread::sleep_for(1ms);
  }

  /// As waitpid gives it; empty while the child runs.
  std::optional<int> status() {
    if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) == id_) status_ = status;
    return status_;
  }

 private:
  pid_t id_;
  std::optional<int> status_;
};

/// For how long an Activity has not changed.
class Stillness {
 public:
  Nanoseconds after(Nanoseconds passed, const os::Activity& doing) {
    const std::uint64_t now = doing.changes;
    return still_ = std::exchange(changes_, now) == now ? still_ + passed : Nanoseconds{};
  }

 private:
  std::uint64_t changes_ = 0;
  Nanoseconds still_{};
};

/// How long each may go without a sign of life.
Nanoseconds patience(os::ExternalCode external, Nanoseconds timeout, bool interrupted) {
  if (external == os::ExternalCode::none) return Nanoseconds::max();
  if (external == os::ExternalCode::shader_compiler) return std::max<Nanoseconds>(timeout, 1s);
  // A right shader that is unrolled can take a driver a minute to compile.
  if (external == os::ExternalCode::driver_compiler && !interrupted)
    return timeouts_to_compile * timeout;
  return timeout + 5s;  // A wait for a submission ends sooner, and with a better message
}

}  // namespace

std::optional<Death> run_child(const std::function<void(const Send&)>& body, const Send& receive,
                               Nanoseconds timeout, const std::atomic<bool>& interrupted) {
  for (os::Activity& each : os::activities()) std::construct_at(&each);
  Pipe pipe;
  Child child([&] { body([&](std::string_view message) { pipe.send(message); }); });
  pipe.stop_sending();

  std::vector<Stillness> threads(os::activities().size());
  for (auto looked = std::chrono::steady_clock::now();;) {
    const std::optional<int> status = child.status();  // First, so that no last message is missed
    const Pipe::Heard heard = pipe.listen(receive);
    if (status && heard == Pipe::Heard::something) continue;
    if (status) return death_by_status(*status);
    if (heard == Pipe::Heard::end) std::this_thread::sleep_for(1ms);
    const auto before = std::exchange(looked, std::chrono::steady_clock::now());

    for (std::size_t index = 0; index < threads.size(); ++index) {
      os::Activity& doing = os::activities()[index];
      const Nanoseconds still =
          threads[index].after(std::min<Nanoseconds>(looked - before, tick), doing);
      const os::ExternalCode external = doing.external;
      if (still >= patience(external, timeout, interrupted)) return death_by_hanging(doing, still);
      if (interrupted && external == os::ExternalCode::shader_compiler)
        return Death{external, "interrupted"};
    }
  }
}

}  // namespace vkbench::worker
