#pragma once

#include <map>
#include <span>
#include <vector>

#include "analysis/offload/jobs.hpp"

namespace vkbench::analysis {

/// Pointers to the few results that characterise a device.
struct DeviceProfile {
  const Result* launch = nullptr;
  std::map<double, double> bandwidth{};    ///< The most bytes a second at each working set
  std::vector<const Result*> transfers{};  ///< Plain copies between the host and the device
  std::vector<const Result*> arithmetic{};
  std::vector<FastestRows> jobs{};  ///< The jobs that have a CPU result
};

/// Empty unless launching, bandwidth and arithmetic were all timed.
std::optional<DeviceProfile> profile_device(std::span<const Result> results);

}  // namespace vkbench::analysis
