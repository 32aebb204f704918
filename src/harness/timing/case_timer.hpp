#pragma once

#include <optional>
#include <vector>

#include "harness/run_context.hpp"
#include "harness/timing/sampler.hpp"

namespace vkbench::harness {

/// How a case is run for its verification and for its headline figure.
RunMode main_mode(const Timing& timing, const program::Program& program, const RunContext& context);

/// Takes the samples of a case that has been verified.
class CaseTimer {
 public:
  /// The ways in which the job is run, for the time itself and for the figures beside it.
  struct Recordings {
    RecordedRun main;
    std::optional<RecordedRun> round_trip{};
    std::optional<RecordedRun> wait_idle{};
  };

  /// Runs the job a few times, to see how it must be timed. It adds to `recordings`, and replaces
  /// the main one if it is too short for the clock, or its timestamps are. All the arguments must
  /// outlive it.
  CaseTimer(RunContext& context, const Timing& timing, const program::Program& program, Job& job,
            Recordings& recordings, bool in_turns);
  CaseTimer(const CaseTimer&) = delete;
  CaseTimer& operator=(const CaseTimer&) = delete;

  bool wants_round() const { return sampler_->wants_round(); }
  void take_round() { sampler_->take_round(); }
  std::vector<double> round_medians_ns() const { return sampler_->round_medians_ns(); }
  /// Puts back in the caches what a check has pushed out.
  void warm_again();
  /// The measurement from all the rounds; empty if there is no sample.
  std::optional<Measurement> finish(double host_load);
  /// What may be wrong with the figure, and the remedy.
  std::vector<std::string> warnings(const Measurement& measurement) const;

 private:
  bool on_device() const { return program_->device_work() != nullptr; }
  Cache cache() const;
  bool restores_between_runs() const;
  RunMode current_mode() const;
  double resolution_ns() const;
  double span_of(const Sample& sample) const;
  Sample fastest_of_a_few() const;
  bool timestamps_miss_work(const Sample& fastest) const;
  Sampler::Take source(const RecordedRun& recorded, std::uint32_t batch) const;

  RunContext* context_;
  const Timing* timing_;
  const program::Program* program_;
  Job* job_;
  const Recordings* recordings_;
  bool in_turns_;
  bool stamps_miss_work_ = false;
  double span_ns_ = 0;
  std::uint32_t batch_ = 1;
  std::optional<Sampler> sampler_;
};

}  // namespace vkbench::harness
