#include "harness/counters/counters.hpp"

#include <fmt/core.h>

#include <cmath>
#include <regex>

#include "program/abilities.hpp"

namespace vkbench::harness {
namespace {

using Names = std::vector<std::string_view>;

struct Ratio {
  std::string_view name;
  std::string_view part;
  Names whole;
};

/// A ratio is listed twice where V3D 7.1 and 4.2 account for the shader cores' cycles differently.
std::vector<Ratio> known_ratios() {
  const Names v71{"QPU-active", "QPU-stalls", "QPU-wait-bubble", "QPU-ic-miss-bubble"};
  const Names v42{"QPU-total-clk-cycles-executing-valid-instr", "QPU-total-clk-cycles-waiting-TMU",
                  "QPU-total-idle-clk-cycles"};
  return {{"L2 hit rate", "L2T-total-cache-hit", {"L2T-total-cache-hit", "L2T-total-cache-miss"}},
          {"compute busy", "compute-active-cycles", {"cycle-count"}},
          {"shader busy", v71[0], v71},
          {"shader busy", v42[0], v42},
          {"stalled on memory", "QPU-stalls-TMU", v71},
          {"stalled on memory", v42[1], v42}};
}

/// The default counters. They go by driver: Broadcom's has Mesa's vendor ID, but other names.
Names preset_for(const DeviceInfo& device) {
  if (device.driver_id == "BroadcomProprietary")
    return {"cycle_count",   "gpu_vertex_cycles", "gpu_fragment_cycles", "render_jobs_completed",
            "gpu_mem_reads", "gpu_mem_writes",    "gpu_bytes_read",      "gpu_bytes_written"};
  if (device.driver_id != "MesaV3DV") return {};
  Names names{"core-memory-reads", "core-memory-writes"};
  for (const Ratio& ratio : known_ratios()) {
    names.push_back(ratio.part);
    names.insert(names.end(), ratio.whole.begin(), ratio.whole.end());
  }
  return names;
}

std::regex compile_pattern(const std::string& pattern) {
  constexpr std::size_t longest = 256;
  if (pattern.size() > longest)
    throw UsageError(fmt::format("--counters: a pattern has at most {} characters", longest));
  try {
    return std::regex(pattern, std::regex::icase);
  } catch (const std::regex_error& error) {
    throw UsageError(fmt::format("--counters: '{}' is not a valid regular expression: {}", pattern,
                                 error.what()));
  }
}

}  // namespace

CounterSet::CounterSet(std::vector<CounterInfo> offered, std::span<const std::string> patterns,
                       const DeviceInfo& device)
    : offered_(std::move(offered)) {
  std::vector<bool> chosen(offered_.size());
  const auto choose = [&](const auto& matches) {
    bool any = false;
    for (std::size_t index = 0; index < offered_.size(); ++index)
      if (matches(offered_[index].name)) chosen[index] = any = true;
    return any;
  };
  for (const std::string& pattern : patterns) {
    const std::regex expression = compile_pattern(pattern);
    if (!choose([&](const std::string& name) { return std::regex_search(name, expression); }) &&
        !offered_.empty())
      throw UsageError(fmt::format(
          "--counters: '{}' matches no counter; `vkbench counters` lists them", pattern));
  }
  if (patterns.empty())
    for (const std::string_view wanted : preset_for(device))
      choose([&](const std::string& name) { return name == wanted; });
  for (std::uint32_t index = 0; index < chosen.size(); ++index)
    if (chosen[index]) indices_.push_back(index);
}

std::string CounterSet::why_empty(const DeviceInfo& device) const {
  if (offered_.empty()) return "no counters: " + program::quirks_of(device).why_no_counters;
  return "no counters: this driver has no preset; pick from `vkbench counters` with "
         "--counters=PATTERN";
}

std::vector<Counter> CounterSet::present(std::span<const Value> values, std::uint32_t operations,
                                         std::uint64_t items, std::optional<double> seconds) const {
  std::vector<Counter> counters;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const CounterInfo& info = offered_[indices_[index]];
    const double each = as_number(values[index]).value_or(0) / operations;
    if (!std::isfinite(each)) continue;
    Counter& counter = counters.emplace_back(Counter{info.name, values[index], info.unit});
    if (!info.accumulates) continue;
    if (items > 0) counter.per_item = each / static_cast<double>(items);
    if (seconds && *seconds > 0) counter.per_second = each / *seconds;
  }
  return counters;
}

std::vector<Counter> counter_ratios(std::span<const Counter> counters) {
  const auto sum = [&](const Names& names) -> std::optional<double> {
    double total = 0;
    for (const std::string_view name : names) {
      const auto counter = std::ranges::find(counters, name, &Counter::name);
      if (counter == counters.end()) return std::nullopt;
      total += as_number(counter->value).value_or(0);
    }
    return total;
  };
  std::vector<Counter> ratios;
  for (const Ratio& ratio : known_ratios()) {
    const std::optional<double> part = sum({ratio.part});
    const std::optional<double> whole = sum(ratio.whole);
    if (part && whole && *whole > 0)
      ratios.push_back({std::string(ratio.name), 100 * *part / *whole, "%"});
  }
  return ratios;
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
