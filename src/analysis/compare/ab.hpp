#pragma once

#include "analysis/compare/comparison.hpp"
#include "stats/paired.hpp"

// An old case against a new one, in one run. They share a label, and the old one comes first.
namespace vkbench::analysis {

/// False once more turns would change neither the answer nor the gate's, for one pair of `pairs`.
bool needs_more_turns(Turns turns, const GateRules& rules, std::size_t pairs,
                      const DeviceInfo& device);

struct AbOutcome {
  std::vector<Verdict> verdicts;
  bool any_timed = false;
  bool any_fails = false;  ///< True if any pair fails the gate
};

/// The run's results with this `probe` must come in pairs of old and new.
AbOutcome compare_pairs(const Run& run, const std::string& probe, const GateRules& rules);

}  // namespace vkbench::analysis
