#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/run_context.hpp"
#include "harness/verify/device_checker.hpp"
#include "harness/verify/diagnosis.hpp"

namespace vkbench::harness {

/// Where the checks between the first and the last are made.
enum class Checking : std::uint8_t { on_host, on_device };

/// Chooses the device, unless that is the host's own processor, or has no room for the copies.
Checking choose_checking(const program::Program& program, const DeviceInfo& device,
                         std::uint64_t free_host_bytes);

/// Checks many executions of one job, and keeps the account in a Result. Each call that gives false
/// has made that result a mismatch.
class Verifier {
 public:
  struct Subject {
    const program::Program* program;
    Job* job;
    const RecordedRun* background;  ///< Kept running beside each execution; may be null
    std::uint64_t items;            ///< See InspectionOptions
    std::string item;
  };

  /// All that the arguments refer to must outlive it.
  Verifier(RunContext& context, const Subject& subject, Checking checking, Result& result);

  /// The first check, and then as many more as the budget allows, from each start in turn.
  bool check_many(const RecordedRun& recorded, Nanoseconds budget);
  /// One more execution, on scratch as it was left. `when` goes before the reason for a mismatch.
  bool check_again(const RecordedRun& recorded, std::string_view when);
  /// Like check_again, but the host judges, so a driver that skips work cannot vouch for itself.
  bool check_last(const RecordedRun& recorded, std::string_view when);

  /// Makes the outputs wrong, so that what an earlier run left cannot pass for the next run's work.
  void spoil_outputs();
  /// Whether to call check_leftovers: not with nothing to check, or once its share of time is
  /// spent.
  bool wants_leftovers(bool last_round) const;
  /// Looks at what the last timed run left, and runs nothing.
  bool check_leftovers();

 private:
  enum class Judge : std::uint8_t { quickest, host };

  bool execute(const RecordedRun& recorded, const Start& start, Judge judge);
  void set_start(const Start& start, Judge judge);
  bool is_right(Judge judge);
  bool wants_another(Nanoseconds spent, Nanoseconds each, Nanoseconds budget) const;
  bool settle(std::string_view when, std::string_view diagnosis = "");

  RunContext* context_;
  Subject subject_;
  Result* result_;
  std::optional<DeviceChecker> on_device_;
  std::optional<StandaloneRun> spoil_shared_memory_;
  std::vector<Record> records_;
  Check check_;  ///< The check of the first wrong run, or else of the first run
  std::uint64_t runs_ = 0;
  std::uint64_t wrong_runs_ = 0;
  std::string first_fault_;
  std::string cause_;  ///< That fault's, if its values show it
  bool damaged_ = false;
  Nanoseconds spent_on_leftovers_{};
};

}  // namespace vkbench::harness
