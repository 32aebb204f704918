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

/// The tolerance applies to the layout's real values. All else must be exact.
void forgive(const spirv::Layout& layout, const Tolerance& tolerance,
             std::span<const std::byte> expected, std::span<std::byte> actual);

/// An output whose poison is outside the tolerance, and whose mismatches are told as values.
Output expected_output(const PlannedBuffer& buffer, const Answer& answer,
                       const Tolerance& tolerance);

/// Such as "within 4 ULP"; empty if it is exact.
std::string tolerance_text(const Tolerance& tolerance);

}  // namespace vkbench::manifest
