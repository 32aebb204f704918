#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analysis/compare/changes.hpp"
#include "stats/ratio.hpp"

namespace vkbench::analysis {

/// A case's outcome, from the worst to the least notable. docs/guides/ci.md defines each.
enum class Outcome : std::uint8_t {
  failing,
  slower,
  weaker,
  changed,
  missing,
  inconclusive,
  faster,
  same,
  uncompared
};

constexpr auto names_of(Outcome /*tag*/) {
  return std::array{"failing",      "slower", "weaker", "changed",   "missing",
                    "inconclusive", "faster", "same",   "uncompared"};
}

struct GateRules {
  double threshold = usual_threshold;  ///< The largest change that counts as none
  bool strict = false;                 ///< An inconclusive case fails
  bool across_devices = false;
  /// Names or shell patterns of cases that may have a weaker check or other work, be missing, or be
  /// new and wrong.
  std::vector<std::string> accepted{};

  bool accepts(const std::string& name) const;
  bool fails(Outcome outcome) const {
    return outcome < Outcome::inconclusive || (strict && outcome == Outcome::inconclusive);
  }
};

struct ComparedCase {
  std::string name;
  std::string probe;
  Outcome outcome = Outcome::uncompared;
  std::optional<double> old_ns{};
  std::optional<double> new_ns{};
  std::optional<Ratio> ratio{};
  std::string reason{};
  bool unverified = false;                ///< True if either side is unverified
  std::optional<bool> shaders_changed{};  ///< Empty unless both sides record their shaders
  bool acceptable = false;                ///< The case fails for a change that --accept allows
};

/// Two sides, compared case by case. The runs must outlive the comparison.
struct Comparison {
  Side before;
  Side after;
  GateRules rules;
  std::vector<Change> changes{};
  std::vector<std::string> warnings{};
  std::vector<ComparedCase> cases{};  ///< The worst first
  std::string why_untimed{};          ///< Cause and remedy, if no case is timed on both sides

  bool any_timed() const { return why_untimed.empty(); }
  bool any_fails() const { return !cases.empty() && rules.fails(cases.front().outcome); }
  bool passed() const { return any_timed() && !any_fails(); }
};

/// Throws UsageError if the devices differ and the rules do not allow that.
Comparison compare(Side before, Side after, const GateRules& rules);

}  // namespace vkbench::analysis
