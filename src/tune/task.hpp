#pragma once

#include <chrono>

#include "harness/harness.hpp"
#include "tune/space.hpp"
#include "tune/trial_log.hpp"

namespace vkbench::tune {

inline constexpr const char* probe_name = "tune";

/// What the user has asked for.
struct Task {
  std::unique_ptr<Tunable> tunable;
  harness::Settings settings;
  std::optional<Nanoseconds> budget{};               ///< For the whole command
  std::optional<Nanoseconds> confirmation_budget{};  ///< For the turns of each size's shortlist
  bool exhaustive = false;
  std::optional<std::filesystem::path> resume{};
  std::vector<Probe> ceilings{};  ///< The probes that measure the device's limits
};

/// When the search of one size is to end.
struct Goal {
  std::optional<std::chrono::steady_clock::time_point> deadline;
  bool may_converge = true;
  std::vector<Point> only{};  ///< If there are any, these are all that is left to try

  /// Why the search is over, or empty while it goes on.
  std::optional<Search::End> reached(const Lattice& lattice, const TrialLog& log,
                                     bool is_interrupted) const;
};

/// One worker's part of the search of one size.
struct SearchJob {
  std::vector<Point> points;  ///< All that the Tunable has
  std::size_t size = 0;
  Goal goal{};
  std::vector<TrialLog> logs{};   ///< One for each size
  bool needs_check = false;       ///< See Tunable::check
  std::vector<Point> suspects{};  ///< One of these may have crashed a worker, so each goes alone

  void serialize(auto& archive) {
    archive(points, size, goal.deadline, goal.may_converge, goal.only, logs, needs_check, suspects);
  }
};

/// The run that measures the search's best few again, with full checks.
struct ConfirmationJob {
  std::vector<Point> shortlist;
  bool hurried = false;  ///< The user has interrupted

  void serialize(auto& archive) { archive(shortlist, hurried); }
};

using TuneJob = std::variant<SearchJob, ConfirmationJob>;

/// A time this many times the best is surely worse, even from a brief look on a noisy device.
inline constexpr double clear_loser = 2;

}  // namespace vkbench::tune
