#include "harness/profile/profile.hpp"

#include <fmt/core.h>

#include <set>

#include "program/features.hpp"

namespace vkbench::harness {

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

void CaseCounters::read(DeviceJob& job, Result& result) {
  if (set_->indices().empty()) return;
  try {
    vulkan::CounterReadings readings = job.read_counters(set_->indices());
    values_ = std::move(readings.values);
    result.counter_passes = readings.passes;
    present(result);
  } catch (const Unsupported& reason) {
    result.warnings.push_back(fmt::format("no counters: {}", reason.what()));
  }
}

void CaseCounters::present(Result& result) const {
  std::optional<double> seconds;
  if (result.time) seconds = result.time->summary.median_ns / 1e9;
  result.counters =
      set_->present(values_, definition_->timing.operations, definition_->items, seconds);
  if (result.time) result.counter_ratios = counter_ratios(result.counters);
}

}  // namespace vkbench::harness
