#pragma once

#include "manifest/verify/reference.hpp"
#include "vkbench/probe.hpp"

namespace vkbench::manifest {

/// Runs a workload once on `device`, and gives its outputs in order.
using RunOnce = std::function<std::vector<Bytes>(const DeviceInfo& device, const Prepare&)>;

/// Runs the passes twice, to see what they write and that they agree with themselves.
struct ShaderReference {
  Tolerance tolerance;
  DeviceInfo device;
  RunOnce run;

  std::map<std::string, Computed> operator()(const Passes& passes) const;
};

}  // namespace vkbench::manifest
