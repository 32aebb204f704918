#include "probes/vp9/decoder/profiler.hpp"

#include <cerrno>
#include <cmath>
#include <system_error>

#include "os/signals.hpp"
#include "probes/vp9/decoder/libvpx/hooks.hpp"

namespace vkbench::vp9 {
namespace {

std::array<std::atomic<std::uint64_t>, part_count> seen;

void look(int /*signal*/) {
  if (hooks.is_decoding) ++seen[static_cast<std::size_t>(hooks.part.load())];
}

}  // namespace

Profiler::Profiler(Nanoseconds period) {
  std::ranges::fill(seen, 0);
  timer_ = os::call_periodically(look, period);
}

ProfileSamples Profiler::samples() {
  ProfileSamples counts{};
  std::ranges::copy(seen, counts.begin());
  return counts;
}

}  // namespace vkbench::vp9
