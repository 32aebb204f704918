#pragma once

#include "harness/case_run.hpp"

namespace vkbench::harness {

/// Verifies and times cases one after another, each only for as long as it is of interest. A case
/// takes over the memory of the last one that passed, so nothing is uploaded twice.
class Screening {
 public:
  enum class Next : std::uint8_t { another_round, stop, check_in_full_and_stop };
  /// Decides after each round whether to go on, given the median of every round so far.
  using Judge = std::function<Next(std::span<const double> medians_ns)>;

  struct Screened {
    Result result;
    CaseRun::Loss loss;
  };

  /// Opens the device, or throws DeviceError. `machine` and `interrupted` must outlive it.
  Screening(const Machine& machine, const Settings& settings, const std::atomic<bool>& interrupted);

  const DeviceInfo& device() const { return context_.device->info(); }
  /// Has the driver compile the work, unless the device cannot run it. Any thread may call it.
  void compile_ahead(const Prepare& work) const;
  Screened screen(ChosenCase chosen, const Judge& judge);

 private:
  struct Candidate {
    Candidate(RunContext& context, ChosenCase given)
        : chosen(std::move(given)), run(context, chosen, true) {}

    ChosenCase chosen;
    CaseRun run;
  };

  Nanoseconds full_check_budget_;
  Settings settings_;
  Observer observer_;
  RunContext context_;
  std::size_t screened_ = 0;
  std::unique_ptr<Candidate> pool_owner_;
  std::vector<Data::Content> contents_;  ///< Held so that no failure reruns the reference
};

}  // namespace vkbench::harness
