#pragma once

#include "analysis/compare/comparison.hpp"
#include "analysis/compare/pairing.hpp"

namespace vkbench::analysis {

struct TimeVerdict {
  Outcome outcome;  ///< Slower, inconclusive, faster or same
  Ratio ratio;
  std::string reason;  ///< Why the outcome is inconclusive, and what would settle it
};

/// Returns slower, inconclusive, faster or same.
Outcome classify(const Ratio& ratio, double threshold);

/// Both sides of the pairing must be timed.
TimeVerdict judge_times(const Pairing& pairing, bool one_device, double threshold, double risk);

}  // namespace vkbench::analysis
