#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "manifest/verify/answer.hpp"
#include "vkbench/probe.hpp"

namespace vkbench::manifest {

/// Runs a workload once on `device`, and gives its outputs in order.
using RunOnce = std::function<std::vector<Bytes>(const DeviceInfo& device, const Prepare&)>;

/// A reference's outputs, computed when they are first needed.
class ReferenceRun {
 public:
  ReferenceRun(Passes passes, Tolerance tolerance, DeviceInfo device, RunOnce run);

  const Passes& passes() const;
  const Answer& answer(const std::string& output) const { return answers_.at(output); }

 private:
  class Computation;
  std::shared_ptr<Computation> computation_;
  std::map<std::string, Answer> answers_;
};

}  // namespace vkbench::manifest
