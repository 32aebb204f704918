#include "probes/vp9/decoder/profiler.hpp"

#include <cerrno>
#include <cmath>
#include <system_error>

#include "os/signals.hpp"
#include "probes/vp9/decoder/libvpx/hooks.hpp"

namespace vkbench::vp9 {
namespace {

std::array<std::atomic<std::uint64_t>, part_count> sample_counts;

void take_sample(int /*signal*/) {
  if (hooks.is_decoding) ++sample_counts[static_cast<std::size_t>(hooks.part.load())];
}

}  // namespace

Profiler::Profiler(Nanoseconds period) {
  std::ranges::fill(sample_counts, 0);
  timer_ = os::call_periodically(take_sample, period);
}

ProfileSamples Profiler::samples() {
  ProfileSamples counts{};
  std::ranges::copy(sample_counts, counts.begin());
  return counts;
}

}  // namespace vkbench::vp9
