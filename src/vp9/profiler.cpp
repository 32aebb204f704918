#include "vp9/profiler.hpp"

#include <cerrno>
#include <cmath>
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

Profiler::Profiler(Nanoseconds period) {
  std::ranges::fill(seen, 0);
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
  const std::ldiv_t split = std::ldiv(std::lround(period.count()), 1'000'000'000);
  const itimerspec repeating{{split.quot, split.rem}, {split.quot, split.rem}};
  timer_settime(timer_, 0, &repeating, nullptr);
}

Profiler::~Profiler() { timer_delete(timer_); }

Sightings Profiler::sightings() {
  Sightings counts{};
  std::ranges::copy(seen, counts.begin());
  return counts;
}

}  // namespace vkbench::vp9
