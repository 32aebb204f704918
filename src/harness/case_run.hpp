#pragma once

#include <memory>
#include <optional>

#include "harness/counters/counters.hpp"
#include "harness/schedule/case_choice.hpp"
#include "harness/timing/case_timer.hpp"
#include "harness/verify/verifier.hpp"

namespace vkbench::harness {

/// Has the driver compile a program that fits the device. A failure is left for its run to meet.
void compile_ahead(vulkan::Device& device, const program::Program& program);

/// One case on its way to a result: plan, verify, sample, verify again. No step throws; a failure
/// ends up in the result, and makes the later steps do nothing.
class CaseRun {
 public:
  enum class Loss : std::uint8_t { none, device_failed, device_hung };

  /// `context` and `chosen` must outlive the run.
  CaseRun(RunContext& context, const ChosenCase& chosen, bool in_turns);
  CaseRun(const CaseRun&) = delete;
  CaseRun& operator=(const CaseRun&) = delete;

  const Result& result() const { return result_; }
  bool met_usage_error() const { return usage_error_; }
  /// After a loss, the process must end.
  Loss loss() const { return loss_; }
  bool holds_memory() const { return running_ != nullptr; }
  /// The case's memory in bytes, less what it shares with `other`, if that is not null.
  std::uint64_t footprint(const CaseRun* other) const;
  /// The case's inputs and references that are in memory now.
  std::vector<Data::Content> loaded_data() const;

  /// Allocates nothing, but may have the driver compile shaders, to choose among them.
  void plan();
  /// Has the driver compile the case's shaders. Any thread may call it, before `verify`.
  void compile_ahead() const;
  bool runs_built_in_shaders() const {
    return program_ && program_->device_work() != nullptr && !program_->has_users_shader();
  }
  /// Reuses what buffers it can of `pool_owner`, which must hold memory or be null.
  void verify(const CaseRun* pool_owner);
  /// Checks a case that has passed some more, for up to `budget`.
  void verify_further(Nanoseconds budget);
  /// Rewrites the case's guards and initial content, after a case that shared its buffers failed.
  void mend();
  bool wants_round() const { return running_ && running_->timer && running_->timer->wants_round(); }
  /// `is_alone` says that no other case runs before the next round, so the caches are left warm.
  void take_round(bool is_alone);
  std::vector<double> round_medians_ns() const { return running_->timer->round_medians_ns(); }
  /// Publishes the time if the output is still right.
  void finish(double host_load);
  void free_memory();

 private:
  /// All that holds memory or a device's objects.
  struct Running {
    std::unique_ptr<Job> job;
    std::unique_ptr<Job> beside_job;
    std::optional<RecordedRun> beside;
    CaseTimer::Recordings recordings;
    std::optional<Verifier> verifier;
    std::optional<CaseTimer> timer;

    const RecordedRun* background() const { return beside ? &*beside : nullptr; }
  };

  template <class Body>
  void attempt(Body body);
  void fail(Status status, const std::string& reason);
  void fail_if_work_was_dropped();

  void build();
  bool passes_spot_check(Effort effort);
  void start(const program::Program& program, const CaseRun* pool_owner);
  void note_caveats(const program::Program& program);
  bool passes_verification();
  bool passes_after_timing();
  void spoil_device_outputs();
  std::vector<Data> shared_data() const;
  void profile(const program::DeviceWork& work);
  void publish(const CaseTimer& timer, Measurement measurement);

  RunContext* context_;
  const Case* definition_;
  bool in_turns_;
  std::optional<program::Program> program_;  ///< Empty if it cannot run
  std::optional<program::Program> beside_;
  Checking checking_ = Checking::on_host;
  bool usage_error_ = false;
  bool met_dropped_work_ = false;
  Loss loss_ = Loss::none;
  std::unique_ptr<Running> running_;
  std::vector<Data::Content> contents_;  ///< Held so the next case need not remake them
  CaseCounters counters_;
  Result result_;
};

}  // namespace vkbench::harness
