#pragma once

#include <chrono>

#include "harness/harness.hpp"
#include "manifest/services.hpp"
#include "tune/space.hpp"
#include "tune/trial_log.hpp"

namespace vkbench::tune {

inline constexpr const char* probe_name = "tune";

/// What the user has asked for.
struct Task {
  const Space* space;
  harness::Settings settings;
  std::function<manifest::Services()> make_services;  ///< Called in each worker
  std::atomic<bool>* interrupted;                     ///< Shared with the workers
  std::optional<Nanoseconds> budget{};                ///< For all of it
  std::optional<Nanoseconds> confirmation_budget{};   ///< For the turns of each size's finalists
  bool exhaustive = false;
  std::optional<std::filesystem::path> resume{};
  std::string overrides{};        ///< Those of the manifest's values, as the user gave them
  std::vector<Probe> ceilings{};  ///< The probes that measure them
};

/// When the search of one size is to end.
struct Goal {
  std::optional<std::chrono::steady_clock::time_point> deadline;
  bool may_converge = true;

  /// Empty while it goes on.
  std::optional<Search::End> reached(const Lattice& lattice, const TrialLog& log,
                                     bool is_interrupted) const;
};

/// Even a brief look on a noisy device is not out by this many times.
inline constexpr double clear_loser = 2;

}  // namespace vkbench::tune
