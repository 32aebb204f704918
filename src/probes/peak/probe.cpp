#include <algorithm>
#include <iterator>

#include "probes/common/ceilings.hpp"
#include "probes/peak/rows.hpp"
#include "probes/probes.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

constexpr Scaled usual_invocations{1 << 12, 1 << 17, 1 << 22};

/// The smallest possible dispatch, whose time no kernel can beat.
Case smallest_dispatch(std::uint64_t seed) {
  return {.variant = "dispatch",
          .prepare =
              [word = Data::random(16, seed)](Bench& bench) {
                bench.commands().dispatch(
                    {.shader = shaders::memcpy,
                     .workgroup_size = 1,
                     .buffers = {bench.input(word), bench.output({.expected = word})},
                     .push = {16}});
                bench.note("one invocation copies 16 bytes");
              },
          .role = CaseRole::launch_ceiling};
}

std::vector<Case> peak_cases(const Arguments& arguments, const DeviceInfo& device) {
  const std::uint64_t invocations = arguments.given("invocations")
                                        ? arguments.numbers("invocations").front()
                                        : usual_invocations.on(device);
  const std::uint32_t workgroup_size = device.fit_workgroup(256);
  const PeakGrid grid{ceil_div(invocations, workgroup_size), workgroup_size};
  const std::uint64_t seed = arguments.seed();
  std::vector<Case> cases = chain_peaks(grid, seed, device);
  std::ranges::move(matrix_peaks(grid.groups, seed, device), std::back_inserter(cases));
  std::ranges::move(atomic_peaks(grid), std::back_inserter(cases));
  cases.push_back(smallest_dispatch(seed));
  if (arguments.given("invocations"))
    for (Case& row : cases)
      row.axes = {{"invocations", CaseAxis::Kind::size, invocations, count_label(invocations)}};
  return cases;
}

}  // namespace

Probe peak() {
  return {.name = "peak",
          .summary = "The most arithmetic that the device can do, verified",
          .examples = {"vkbench peak", "vkbench peak --variant fp32,int32 --invocations 2^14"},
          .options = {{.name = "invocations",
                       .help = "How many to launch; by default to suit the device",
                       .max = 1 << 26,
                       .sweeps = false}},
          .cases = peak_cases,
          .options_to_check = {{{"invocations", "256"}}}};
}

}  // namespace vkbench::probes
