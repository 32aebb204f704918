#include "probes/common/ceilings.hpp"
#include "probes/peak/rows.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

constexpr std::uint32_t adds_in_round = 16;

enum class Targets : std::uint8_t { own_words, two_words };

/// What peak_atomic.comp is asked to do.
struct AtomicAdds {
  PeakGrid grid;
  std::uint32_t each;  ///< Adds for each invocation
  Targets targets;

  std::uint32_t sum_of_lane(std::uint32_t lane) const {
    return each * lane + each * (each + 1) / 2;
  }
  /// What one workgroup adds to a contended word.
  std::uint32_t sum_of_group(std::uint32_t word) const {
    std::uint32_t sum = 0;
    for (std::uint32_t lane = word; lane < grid.workgroup_size; lane += 2) sum += sum_of_lane(lane);
    return sum;
  }
};

Case atomic_case(Arithmetic kind, const Shader& shader, AtomicAdds adds, const Output& sums) {
  return peak_case(kind, adds.grid.invocations() * adds.each, [=](Bench& bench) {
    bench.commands().dispatch({.shader = shader,
                               .groups = adds.grid.groups,
                               .workgroup_size = adds.grid.workgroup_size,
                               .constants = {adds.targets == Targets::two_words ? 1U : 0U},
                               .buffers = {bench.output(sums)},
                               .push = {adds.each / adds_in_round}});
  });
}

Case global_atomics(Arithmetic kind, AtomicAdds adds) {
  const bool contend = adds.targets == Targets::two_words;
  const Data sums = Data::of<std::uint32_t>(
      contend ? 2 : adds.grid.invocations(), [=](std::span<std::uint32_t> words) {
        for (std::uint32_t index = 0; index < words.size(); ++index)
          words[index] =
              contend ? static_cast<std::uint32_t>(adds.grid.groups) * adds.sum_of_group(index)
                      : adds.sum_of_lane(index % adds.grid.workgroup_size);
      });
  const Data zeros(sums.size(), [](std::span<std::byte> /*zeroed*/) {});
  return atomic_case(kind, shaders::peak_atomic_global, adds,
                     {.expected = sums, .in_place = zeros});
}

Case shared_atomics(Arithmetic kind, AtomicAdds adds) {
  const Data sums =
      results_of_groups(adds.grid.groups, adds.grid.workgroup_size, [=](std::uint32_t lane) {
        if (adds.targets == Targets::own_words) return adds.sum_of_lane(lane);
        return lane < 2 ? adds.sum_of_group(lane) : 0;
      });
  return atomic_case(kind, shaders::peak_atomic_shared, adds, {.expected = sums});
}

}  // namespace

std::vector<Case> atomic_peaks(PeakGrid grid) {
  using enum Arithmetic;
  using enum Targets;
  // A word takes one add at a time, however large the device. Two workgroups can still collide.
  const PeakGrid few{grid.groups / 64 + 2, grid.workgroup_size};
  return {global_atomics(atomic_global_spread, {grid, 128, own_words}),
          global_atomics(atomic_global_contended, {few, 16, two_words}),
          shared_atomics(atomic_shared_spread, {grid, 1024, own_words}),
          shared_atomics(atomic_shared_contended, {grid, 64, two_words})};
}

}  // namespace vkbench::probes
