#pragma once

#include <optional>
#include <random>
#include <vector>

#include "harness/case_run.hpp"

namespace vkbench::harness {

/// Says whose turn it is in paired sampling, until the comparison is decided or its time is up.
class TurnOrder {
 public:
  /// The candidates must have been verified. All that the arguments refer to must outlive this.
  TurnOrder(const PairedSampling& paired, std::vector<const CaseRun*> candidates,
            const RunContext& context);

  /// The index of the candidate whose turn is next; empty at the end.
  std::optional<std::size_t> next();

 private:
  void begin_pass();
  void drop_the_decided();

  const PairedSampling* paired_;
  std::vector<const CaseRun*> candidates_;
  const RunContext* context_;
  std::vector<std::size_t> still_in_;
  std::vector<std::size_t> waiting_;  ///< Candidates that have yet to take their turn in this pass
  std::size_t passes_ = 0;
  Nanoseconds deadline_;
  std::mt19937_64 random_;
};

}  // namespace vkbench::harness
