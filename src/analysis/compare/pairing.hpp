#pragma once

#include <set>
#include <vector>

#include "analysis/compare/changes.hpp"
#include "analysis/compare/terms.hpp"
#include "stats/reading.hpp"

namespace vkbench::analysis {

/// One case in all the files of a side.
struct Evidence {
  const Result* failed = nullptr;
  const Result* skipped = nullptr;
  std::vector<Terms> terms;  ///< One for each file in which it passed
  std::set<std::uint32_t> shader_hashes;
  std::vector<const Time*> times;
  std::vector<Reading> readings;
  std::multiset<std::optional<std::time_t>> starts;  ///< Start times of the runs that timed it

  bool passes() const { return !terms.empty() && failed == nullptr; }
  bool timed() const { return passes() && !readings.empty(); }
};

/// One case on both sides. The sides' runs must outlive it.
struct Pairing {
  const Result* first;
  Evidence before{};
  Evidence after{};

  bool timed() const { return before.timed() && after.timed(); }
  /// True if each side began a run before the other's last.
  bool taken_in_turns() const;
  /// True if both sides hold the very same samples.
  bool is_one_measurement() const;
};

std::vector<Pairing> pair_by_name(Side before, Side after);

}  // namespace vkbench::analysis
