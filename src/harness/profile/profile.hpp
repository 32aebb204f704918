#pragma once

#include <vector>

#include "harness/execute/device_job.hpp"
#include "harness/profile/counters.hpp"

namespace vkbench::harness {

/// What the driver's compiler says of each of the shaders. Empty if it will not say.
std::vector<ShaderStat> shader_stats(const program::DeviceWork& work, vulkan::Device& device);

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
