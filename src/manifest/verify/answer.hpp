#pragma once

#include <memory>
#include <string>
#include <vector>

#include "manifest/plan/plan.hpp"

namespace vkbench::manifest {

/// What one output must hold.
struct Answer {
  Data expected;
  /// For each byte, whether the reference left it alone; empty if it left none. It is known once
  /// `expected` has been loaded.
  std::shared_ptr<const std::vector<bool>> unwritten = std::make_shared<std::vector<bool>>();
};

RealMap real_map(const PlannedBuffer& buffer);

/// An output whose poison is outside the tolerance, and whose mismatches are told as values.
Output expected_output(const PlannedBuffer& buffer, const Answer& answer,
                       const Tolerance& tolerance);

}  // namespace vkbench::manifest
