#include <array>
#include <cstring>

#include "probes/common/ceilings.hpp"
#include "probes/peak/rows.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

constexpr std::uint32_t steps_in_chain = 2048;  // Each shader has four chains
/// Longer rounds hide the loop better, and take longer to compile.
constexpr Scaled unrolled_steps{8, 64, 128};

struct Launch : PeakGrid {
  std::uint32_t steps_in_round;

  std::uint32_t rounds() const { return steps_in_chain / steps_in_round; }
  std::uint64_t steps() const { return invocations() * 4 * steps_in_chain; }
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

template <class Word>
Word multiply_add(Word sum, Word a, Word b) {
  return sum + a * b;
}

std::uint32_t multiply_add_halves(std::uint32_t sum, std::uint32_t a, std::uint32_t b) {
  return multiply_add(sum, a, b) % 0x10000 | multiply_add(sum >> 16, a >> 16, b >> 16) << 16;
}

std::uint32_t add_dot_of_bytes(std::uint32_t sum, std::uint32_t a, std::uint32_t b) {
  for (int shift = 0; shift < 32; shift += 8)
    sum += static_cast<std::uint32_t>(static_cast<std::int8_t>(a >> shift) *
                                      static_cast<std::int8_t>(b >> shift));
  return sum;
}

/// `terms` is the number of multiply-adds in one `step`.
template <class Word>
Case integer_peak(Arithmetic kind, const Shader& shader, Launch launch, std::uint64_t seed,
                  std::uint32_t terms, Word (*step)(Word sum, Word a, Word b)) {
  using Quad = std::array<Word, 4>;
  const Data starts = Data::random(launch.workgroup_size * sizeof(Quad), seed);
  const Data results =
      results_of_groups(launch.groups, launch.workgroup_size, [=](std::uint32_t lane) {
        Quad v = view_as<Quad>(*starts.load())[lane];
        for (std::uint32_t at = 0; at < 4 * steps_in_chain; ++at)
          v[at % 4] = step(v[at % 4], v[(at + 1) % 4], v[(at + 2) % 4]);
        std::uint64_t folded = 0;
        for (const std::uint64_t word : v) folded += word + (word >> 32);
        return static_cast<std::uint32_t>(folded);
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

}  // namespace

std::vector<Case> chain_peaks(PeakGrid grid, std::uint64_t seed, const DeviceInfo& device) {
  using enum Arithmetic;
  const Launch full{grid, static_cast<std::uint32_t>(unrolled_steps.on(device))};
  // The types that most GPUs are slow at get half as many invocations.
  const Launch half{{grid.groups, grid.workgroup_size / 2}, full.steps_in_round};
  return {float_peak<float>(fp32, shaders::peak_fp32, full),
          float_peak<float>(fp16, shaders::peak_fp16, full, 2),
          float_peak<double>(fp64, shaders::peak_fp64, half),
          integer_peak(int32, shaders::peak_int32, full, seed, 1, multiply_add<std::uint32_t>),
          integer_peak(int16, shaders::peak_int16, half, seed, 2, multiply_add_halves),
          integer_peak(int64, shaders::peak_int64, half, seed, 1, multiply_add<std::uint64_t>),
          integer_peak(int8_dot, shaders::peak_dot, full, seed, 4, add_dot_of_bytes)};
}

}  // namespace vkbench::probes
