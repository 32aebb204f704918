#include "os/signals.hpp"

#include <cmath>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "os/worker_process.hpp"

namespace vkbench::os {

void survive_failed_writes() {
  // A program that this one starts would inherit SIG_IGN, but not a handler.
  for (const int signal : {SIGPIPE, SIGXFSZ})
    if (std::signal(signal, SIG_IGN) != SIG_IGN)
      static_cast<void>(std::signal(signal, [](int /*signal*/) {}));
}

std::atomic<bool>& interruption() { return shared_state().interrupted; }

void catch_interrupts() {
  static std::atomic<bool>& interrupted = interruption();
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

void stop_catching_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) static_cast<void>(std::signal(signal, SIG_DFL));
}

std::shared_ptr<void> call_periodically(void (*handler)(int), Nanoseconds period) {
  struct sigaction action{};
  action.sa_handler = handler;  // It stays, as a last signal may be on its way when the timer goes
  action.sa_flags = SA_RESTART;
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGPROF;
  timer_t timer{};
  // A timer of CPU time would fire only at the kernel's tick.
  if (sigaction(SIGPROF, &action, nullptr) != 0 ||
      timer_create(CLOCK_MONOTONIC, &event, &timer) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a timer");
  const std::ldiv_t split = std::ldiv(std::lround(period.count()), 1'000'000'000);
  const itimerspec repeating{{split.quot, split.rem}, {split.quot, split.rem}};
  timer_settime(timer, 0, &repeating, nullptr);
  return {timer, timer_delete};
}

}  // namespace vkbench::os
