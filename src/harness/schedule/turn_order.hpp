#pragma once

#include <optional>
#include <random>
#include <vector>

#include "harness/case_run.hpp"

namespace vkbench::harness {

/// Says whose turn it is in a contest, until that is decided or its time is up.
class TurnOrder {
 public:
  /// The rivals have been verified. All that the arguments refer to must outlive it.
  TurnOrder(const PairedSampling& paired, std::vector<const CaseRun*> rivals,
            const RunContext& context);

  /// An index into the rivals; empty at the end.
  std::optional<std::size_t> next();

 private:
  void begin_lap();
  void drop_the_decided();

  const PairedSampling* paired_;
  std::vector<const CaseRun*> rivals_;
  const RunContext* context_;
  std::vector<std::size_t> still_in_;
  std::vector<std::size_t> waiting_;  ///< For their turn in this lap
  std::size_t laps_ = 0;
  Nanoseconds deadline_;
  std::mt19937_64 random_;
};

}  // namespace vkbench::harness
