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

  bool leaves_alone(std::uint64_t at) const { return at < unwritten->size() && (*unwritten)[at]; }
};

/// The answer in the output's `expected` file.
Answer answer_in_file(const PlannedResource& output);
/// For each byte, whether it is padding; empty if none is.
std::vector<bool> padding_of(const PlannedResource& resource);

RealMap real_map(const PlannedResource& resource);

/// An output whose poison is outside the tolerance.
Output expected_output(const PlannedResource& resource, const Answer& answer,
                       const Tolerance& tolerance);

/// Says how little of an output a check against `answer` can vouch for. Throws UsageError if it is
/// none of it: every value is NaN, or a constant would pass only because of the tolerance.
Caveats assess_strength(const PlannedResource& resource, const Answer& answer,
                        const Tolerance& tolerance);

/// Lines that give the first wrong values by name, the worst error, and the tolerance that would
/// pass. `output` is what expected_output made of `resource` and `answer`.
std::string describe_mismatch(const PlannedResource& resource, const Answer& answer,
                              const Output& output, std::span<const std::byte> expected,
                              std::span<const std::byte> actual);

}  // namespace vkbench::manifest
