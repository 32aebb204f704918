#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analysis/changes.hpp"
#include "analysis/ratio.hpp"

namespace vkbench::analysis {

/// `missing` and `failing` are for cases that passed before; `uncompared` for those that did not,
/// or that neither side timed.
enum class Outcome : std::uint8_t {
  slower,
  failing,
  missing,
  inconclusive,
  faster,
  same,
  uncompared
};

constexpr auto names_of(Outcome /*tag*/) {
  return std::array{"slower", "failing", "missing", "inconclusive", "faster", "same", "uncompared"};
}

struct GateRules {
  double threshold = 0.05;  ///< The largest change that counts as none
  bool strict = false;      ///< An inconclusive case fails
  bool across_devices = false;

  bool fails(Outcome outcome) const {
    return outcome == Outcome::slower || outcome == Outcome::failing ||
           outcome == Outcome::missing || (strict && outcome == Outcome::inconclusive);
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
  bool unverified = false;  ///< On either side
};

/// It refers to the runs that were compared.
struct Comparison {
  Side before;
  Side after;
  GateRules rules;
  std::vector<Change> changes{};
  std::vector<std::string> warnings{};
  std::vector<ComparedCase> cases{};

  bool any_timed() const;
  bool any_fails() const;
  bool passed() const { return any_timed() && !any_fails(); }
};

/// Throws UsageError if the devices differ and the rules do not allow that.
Comparison compare(Side before, Side after, const GateRules& rules);

}  // namespace vkbench::analysis
