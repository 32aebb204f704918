#include <array>
#include <cstring>

#include "probes/common/ceilings.hpp"
#include "probes/peak/matrices.hpp"
#include "probes/peak/rows.hpp"
#include "probes/probes.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

constexpr Scaled usual_invocations{1 << 12, 1 << 17, 1 << 22};
constexpr std::uint32_t steps_in_chain = 2048;  // Each shader has four chains
/// Longer rounds hide the loop better, and take longer to compile.
constexpr Scaled unrolled_steps{8, 64, 128};

struct Launch {
  std::uint64_t groups;
  std::uint32_t workgroup_size;
  std::uint32_t steps_in_round;

  std::uint32_t rounds() const { return steps_in_chain / steps_in_round; }
  std::uint64_t steps() const { return groups * workgroup_size * 4 * steps_in_chain; }
};

/// `Given` is the type of the shader's push constants, and `width` is 2 where it works on pairs.
template <class Given>
Case float_peak(Arithmetic kind, const Shader& shader, Launch launch, std::uint32_t width = 1) {
  constexpr int factor = -1;
  constexpr int first = 3;
  constexpr int second = 4;
  const Data results =
      results_of_groups(launch.groups, launch.workgroup_size, [=](std::uint32_t lane) {
        int sum = 0;
        for (std::uint32_t chain = 0; chain < 4 * width; ++chain) {
          auto x = static_cast<int>(lane + chain % 4 + chain / 4 * 8);
          for (std::uint32_t step = 0; step < steps_in_chain; ++step)
            x = x * factor + (step % 2 == 0 ? first : second);
          sum += x;
        }
        return static_cast<std::uint32_t>(sum);
      });
  return peak_case(kind, launch.steps() * 2 * width, [=](Bench& bench) {
    const std::array<Given, 3> given{factor, first, second};
    std::vector<std::uint32_t> push(sizeof given / sizeof(std::uint32_t));
    std::memcpy(push.data(), given.data(), sizeof given);
    push.push_back(launch.rounds());
    bench.commands().dispatch({.shader = shader,
                               .groups = launch.groups,
                               .workgroup_size = launch.workgroup_size,
                               .constants = {launch.steps_in_round},
                               .buffers = {bench.output({.expected = results})},
                               .push = std::move(push)});
  });
}

std::uint32_t dot_of_bytes(std::uint32_t a, std::uint32_t b) {
  int sum = 0;
  for (int shift = 0; shift < 32; shift += 8)
    sum += static_cast<std::int8_t>(a >> shift) * static_cast<std::int8_t>(b >> shift);
  return static_cast<std::uint32_t>(sum);
}

/// `terms` is the number of multiply-adds in one `product`.
Case integer_peak(Arithmetic kind, const Shader& shader, Launch launch, std::uint64_t seed,
                  std::uint32_t terms, auto product) {
  using Quad = std::array<std::uint32_t, 4>;
  const Data starts = Data::random(launch.workgroup_size * sizeof(Quad), seed);
  const Data results =
      results_of_groups(launch.groups, launch.workgroup_size, [=](std::uint32_t lane) {
        Quad v = view_as<Quad>(*starts.load())[lane];
        for (std::uint32_t step = 0; step < 4 * steps_in_chain; ++step)
          v[step % 4] += product(v[(step + 1) % 4], v[(step + 2) % 4]);
        return v[0] + v[1] + v[2] + v[3];
      });
  return peak_case(kind, launch.steps() * 2 * terms, [=](Bench& bench) {
    bench.commands().dispatch(
        {.shader = shader,
         .groups = launch.groups,
         .workgroup_size = launch.workgroup_size,
         .constants = {launch.steps_in_round},
         .buffers = {bench.output({.expected = results}), bench.input(starts)},
         .push = {launch.rounds()}});
  });
}

/// What no kernel can beat.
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
  const Launch full{ceil_div(invocations, workgroup_size), workgroup_size,
                    static_cast<std::uint32_t>(unrolled_steps.on(device))};
  // Most GPUs are slow at fp64.
  const Launch half{full.groups, workgroup_size / 2, full.steps_in_round};
  const std::uint64_t seed = arguments.seed();
  std::vector<Case> cases{
      float_peak<float>(Arithmetic::fp32, shaders::peak_fp32, full),
      float_peak<float>(Arithmetic::fp16, shaders::peak_fp16, full, 2),
      float_peak<double>(Arithmetic::fp64, shaders::peak_fp64, half),
      integer_peak(Arithmetic::int32, shaders::peak_int32, full, seed, 1, std::multiplies()),
      integer_peak(Arithmetic::int8_dot, shaders::peak_dot, full, seed, 4, dot_of_bytes),
      matrix_peak(full.groups, seed, device),
      smallest_dispatch(seed)};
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
          .cases = peak_cases};
}

}  // namespace vkbench::probes
