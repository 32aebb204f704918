#include "harness/counters/shader_stats.hpp"

#include <set>

#include "program/abilities.hpp"
#include "program/features.hpp"

namespace vkbench::harness {
namespace {

bool shows_lack_of_registers(const program::Pipeline& pipeline, const ShaderStat& stat) {
  // Vulkan leaves the names to each driver.
  constexpr std::array<std::string_view, 6> spills{"Spilled VGPRs",     // RADV
                                                   "Spill Count",       // ANV
                                                   "Spills",            // Later ANV, Honeykrisp
                                                   "Spill Size",        // v3dv
                                                   "Spills to memory",  // NVK
                                                   "STP Count"};        // Turnip
  const double value = as_number(stat.value).value_or(0);
  // Before it spills, Intel's compiler falls back from 16 lanes to 8, if it has the choice.
  if (stat.name == "Max dispatch width") return value == 8 && pipeline.key.subgroup_size == 0;
  return value > 0 && std::ranges::count(spills, stat.name) > 0;
}

}  // namespace

std::vector<ShaderStat> shader_stats(const program::DeviceWork& work, vulkan::Device& device) {
  std::vector<ShaderStat> stats;
  if (!has(device.info(), program::Feature::pipelineExecutableInfo)) return stats;
  std::set<std::string_view> seen;
  for (const program::Step& step : work.steps)
    if (const auto* dispatch = std::get_if<program::Dispatch>(&step.command);
        dispatch != nullptr && seen.insert(dispatch->pipeline->name).second)
      std::ranges::move(device.shader_stats(*dispatch->pipeline), std::back_inserter(stats));
  return stats;
}

bool fits_in_registers(vulkan::Device& device, const program::Pipeline& pipeline) {
  return !has(device.info(), program::Feature::pipelineExecutableInfo) ||
         program::quirks_of(device.info()).silent_on_spills ||
         std::ranges::none_of(device.shader_stats(pipeline),
                              std::bind_front(shows_lack_of_registers, std::cref(pipeline)));
}

}  // namespace vkbench::harness
