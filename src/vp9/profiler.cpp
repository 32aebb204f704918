#include "vp9/profiler.hpp"

#include <cerrno>
#include <csignal>
#include <system_error>

#include "vp9/libvpx/hooks.hpp"

namespace vkbench::vp9 {
namespace {

std::array<std::atomic<std::uint64_t>, part_count> seen;

void look(int /*signal*/) {
  if (hooks.is_decoding) ++seen[static_cast<std::size_t>(hooks.part.load())];
}

}  // namespace

Profiler::Profiler() {
  struct sigaction action{};
  action.sa_handler = look;  // It stays, since a last signal may be on its way when the timer goes
  action.sa_flags = SA_RESTART;
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGPROF;
  // A timer of CPU time would fire only at the kernel's tick.
  if (sigaction(SIGPROF, &action, nullptr) != 0 ||
      timer_create(CLOCK_MONOTONIC, &event, &timer_) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a timer");
  constexpr timespec period{0, 331'000};
  constexpr itimerspec repeating{period, period};
  timer_settime(timer_, 0, &repeating, nullptr);
}

Profiler::~Profiler() { timer_delete(timer_); }

Sightings Profiler::take() {
  Sightings taken{};
  for (std::size_t part = 0; part < part_count; ++part) taken[part] = seen[part].exchange(0);
  return taken;
}

}  // namespace vkbench::vp9
