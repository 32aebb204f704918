#pragma once

#include <memory>
#include <optional>

#include "harness/run_context.hpp"
#include "harness/timing/sampler.hpp"

namespace vkbench::harness {

std::string case_name(const Probe& probe, const Case& definition);

/// One case on its way to a result: plan, verify, sample, verify again. No step throws; a failure
/// ends up in the result, and makes the later steps do nothing.
class Trial {
 public:
  /// Plans the case, and allocates nothing.
  Trial(RunContext& context, const Probe& probe, Case definition);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() = default;

  const Result& result() const { return result_; }
  std::uint64_t footprint() const;
  /// Those of its inputs and references that are in memory now.
  std::vector<Data::Content> loaded_data() const;

  void verify();
  bool wants_round() const {
    return running_ && running_->sampler && running_->sampler->wants_round();
  }
  void take_round();
  /// Publishes the time if the output is still right, and frees the buffers.
  void finish(double host_load);

 private:
  struct Running {
    std::unique_ptr<Job> job;
    std::unique_ptr<Job> beside_job;
    std::optional<RecordedRun> beside;
    RecordedRun main;
    std::optional<RecordedRun> round_trip;
    std::optional<RecordedRun> wait_idle;
    std::uint32_t batch = 1;
    std::optional<Sampler> sampler;
    std::vector<Value> counters;
  };

  template <class Body>
  void attempt(Body body);
  void fail(Status status, std::string reason);
  bool on_device() const { return definition_.on == Processor::gpu; }
  bool restores_between_runs() const;
  double resolution_ns() const;
  RunMode main_mode() const;

  std::unique_ptr<Job> make_job(const Workload& workload) const;
  void start();
  bool check(const RecordedRun& path, std::string_view when);
  void plan_timing();
  Sampler::Take source(const RecordedRun& path, std::uint32_t batch);
  void examine();
  void publish(Measurement measurement);
  void add_warnings(const Measurement& measurement);
  void present_counters();

  RunContext* context_;
  Case definition_;
  Workload workload_;
  std::optional<Workload> beside_;
  bool planned_ = false;
  std::unique_ptr<Running> running_;
  Result result_;
};

}  // namespace vkbench::harness
