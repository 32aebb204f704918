#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/execute/device_job.hpp"
#include "vkbench/probe.hpp"

namespace vkbench::harness {

/// The counters that a run collects.
class CounterSet {
 public:
  CounterSet() = default;
  /// Chooses the counters whose names match a pattern, or with none the driver's preset. Throws
  /// UsageError for a pattern that is not valid, or that matches none of a device's counters.
  CounterSet(std::vector<CounterInfo> offered, std::span<const std::string> patterns,
             const DeviceInfo& device);

  const std::vector<std::uint32_t>& indices() const { return indices_; }
  /// Why the set is empty, and the remedy.
  std::string why_empty(const DeviceInfo& device) const;

  /// `values` are for `operations` operations of `items` each, which took `seconds` each if timed.
  std::vector<Counter> present(std::span<const Value> values, std::uint32_t operations,
                               std::uint64_t items, std::optional<double> seconds) const;

 private:
  std::vector<CounterInfo> offered_;
  std::vector<std::uint32_t> indices_;
};

/// Each ratio whose counters are all there and whose divisor is not zero.
std::vector<Counter> counter_ratios(std::span<const Counter> counters);

/// One case's hardware counters, which are read before it is timed and told of after.
class CaseCounters {
 public:
  /// `set` and `definition` must outlive this.
  CaseCounters(const CounterSet& set, const Case& definition)
      : set_(&set), definition_(&definition) {}

  /// Reads the counters into `result`, or else adds a warning to it.
  void read(DeviceJob& job, Result& result);
  /// Puts the counters in `result`, with rates and ratios if it has a time.
  void present(Result& result) const;

 private:
  const CounterSet* set_;
  const Case* definition_;
  std::vector<Value> values_;
};

}  // namespace vkbench::harness
