#include "harness/timing/case_timer.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "results/warnings.hpp"

namespace vkbench::harness {
namespace {

constexpr double least_steps_in_span = 50;  // Steps of the clock that times the span
constexpr std::uint32_t largest_batch = 64;
constexpr double host_resolution_ns = 40;
// Past this, timestamps are lost in the round trip, and it needs no command buffer of its own.
constexpr double long_work_ns = 1e6;

}  // namespace

RunMode main_mode(const Timing& timing, const program::Program& program,
                  const RunContext& context) {
  // On a software device, a spinning host would take a core from the work.
  const Wait usual = context.device->info().is_software() ? Wait::fence : Wait::poll;
  return {.wait = timing.wait.value_or(usual),
          .timestamps = program.device_work() != nullptr && timing.clock == Clock::device &&
                        context.clock.trusted()};
}

CaseTimer::CaseTimer(RunContext& context, const Timing& timing, const program::Program& program,
                     Job& job, Recordings& recordings, bool in_turns)
    : context_(&context),
      timing_(&timing),
      program_(&program),
      job_(&job),
      recordings_(&recordings),
      in_turns_(in_turns) {
  const Settings& settings = context.settings;
  const Sample fastest = fastest_of_a_few();
  if (timestamps_miss_work(fastest)) {
    stamps_miss_work_ = true;
    recordings.main = job.record(current_mode());
  }
  const RunMode mode = current_mode();
  span_ns_ = span_of(fastest);
  const double shortfall = least_steps_in_span * resolution_ns() / std::max(span_ns_, 1.0);
  if (shortfall > 1 && cache() == Cache::warm && !program.has_twin() && !restores_between_runs()) {
    batch_ = std::bit_ceil(
        static_cast<std::uint32_t>(std::min<double>(std::ceil(shortfall), largest_batch)));
    recordings.main = job.record({mode.wait, mode.timestamps, batch_});
  }
  if (mode.timestamps && span_ns_ < long_work_ns)
    recordings.round_trip = job.record({.wait = mode.wait});

  Sampler::Sources sources{.main = source(recordings.main, batch_)};
  if (recordings.round_trip) sources.round_trip = source(*recordings.round_trip, 1);
  if (recordings.wait_idle) sources.wait_idle = source(*recordings.wait_idle, 1);
  sampler_.emplace(SamplingRules{.budget = settings.budget,
                                 .iterations = settings.iterations,
                                 .warmups = settings.warmups,
                                 .min_warmups = timing.min_warmups,
                                 .min_samples = timing.min_samples,
                                 .interrupted = context.observer.interrupted,
                                 .in_turns = in_turns},
                   std::move(sources), *context.machine.stopwatch,
                   on_device() ? &context.governor : nullptr);
}

void CaseTimer::warm_again() {
  // Longer work would not notice.
  if (cache() == Cache::warm && span_ns_ < 20 * long_work_ns) source(recordings_->main, batch_)();
}

Cache CaseTimer::cache() const { return timing_->cache.value_or(context_->settings.cache); }

bool CaseTimer::restores_between_runs() const {
  return !program_->has_twin() &&
         std::ranges::any_of(program_->resources, &program::Resource::in_place);
}

RunMode CaseTimer::current_mode() const {
  RunMode mode = main_mode(*timing_, *program_, *context_);
  mode.timestamps = mode.timestamps && !stamps_miss_work_;
  return mode;
}

double CaseTimer::resolution_ns() const {
  return current_mode().timestamps ? context_->clock.resolution_ns() : host_resolution_ns;
}

double CaseTimer::span_of(const Sample& sample) const {
  return current_mode().timestamps ? sample.device_ns.value_or(0) : sample.host_ns;
}

/// The least time by each clock, since any run may be held up. The runs also show the clock's step.
Sample CaseTimer::fastest_of_a_few() const {
  Sample fastest{HUGE_VAL, HUGE_VAL};
  const auto worth_another = [&](int runs) {
    return runs == 0 || (runs < 8 && span_of(fastest) < long_work_ns) ||
           (runs < 3 && span_of(fastest) < 20 * long_work_ns);
  };
  for (int runs = 0; worth_another(runs); ++runs) {
    if (restores_between_runs()) job_->restore();
    const Sample sample = recordings_->main.run();
    fastest = {std::min(fastest.host_ns, sample.host_ns),
               std::min(*fastest.device_ns, sample.device_ns.value_or(0))};
  }
  return fastest;
}

/// True if neither the timestamps nor the cost of submitting come near explaining the round trip.
bool CaseTimer::timestamps_miss_work(const Sample& fastest) const {
  constexpr double margin = 4;
  constexpr double least_telling_ns = 200e3;
  const RunMode mode = current_mode();
  const double unexplained_ns =
      (fastest.host_ns - margin * span_of(fastest)) / recordings_->main.submissions;
  return mode.timestamps && unexplained_ns > least_telling_ns &&
         unexplained_ns > margin * context_->clock_kernels.overhead_ns(mode.wait);
}

Sampler::Take CaseTimer::source(const RecordedRun& recorded, std::uint32_t batch) const {
  const double operations = static_cast<double>(batch) * timing_->operations;
  return [this, &recorded, operations, restores = restores_between_runs()] {
    if (restores) job_->restore();
    if (cache() == Cache::cold)
      context_->evictor.evict(on_device() ? Processor::gpu : Processor::cpu);
    Sample sample = recorded.run();
    sample.host_ns /= operations;
    if (sample.device_ns) *sample.device_ns /= operations;
    for (Pass& pass : sample.passes) pass.median_ns /= operations;
    return sample;
  };
}

std::optional<Measurement> CaseTimer::finish(double host_load) {
  std::optional<Measurement> measurement = sampler_->finish();
  if (!measurement) return measurement;
  Time& time = measurement->time;
  time.host_load = host_load;
  if (on_device()) time.canary = context_->clock_kernels.canary();
  time.wait = recordings_->main.wait_name;
  time.batch = batch_;
  if (timing_->operations > 1) time.operations = timing_->operations;
  if (in_turns_) time.paired = true;
  time.submissions = recordings_->main.submissions;
  time.cache = cache();
  if (program_->has_twin()) return measurement;
  for (const program::Resource& resource : program_->resources) {
    time.working_set_bytes += resource.bytes();
    if (resource.image() != nullptr)
      time.image_bytes = time.image_bytes.value_or(0) + resource.bytes();
  }
  return measurement;
}

std::vector<std::string> CaseTimer::warnings(const Measurement& measurement) const {
  const Time& time = measurement.time;
  std::vector<std::string> warnings;
  if (on_device() && timing_->clock == Clock::device && time.clock == Clock::host)
    warnings.push_back(fmt::format(
        "timed by the host's clock, with the cost of submitting, because {}; a larger size makes "
        "that matter less",
        stamps_miss_work_ ? "the device's timestamps leave out most of the work"
                          : context_->clock.complaint()));
  if (time.clock == Clock::device &&
      time.summary.median_ns > 1.25 * time.round_trip_median_ns.value_or(HUGE_VAL))
    warnings.emplace_back(
        "the device's time is longer than a whole round trip, so the samples were disturbed; stop "
        "other work, or take more samples");
  if (measurement.clock_sagged)
    warnings.emplace_back(
        "the GPU's clock sagged and did not recover, so the figure may be slow; check its cooling "
        "and power, stop other GPU work, or raise --max-time");
  if (time.host_was_busy())
    warnings.emplace_back(
        "the host is busy: other processes took over a quarter of its cores; stop them and run "
        "again");
  if (time.stop == Stop::budget && !in_turns_) warnings.emplace_back(wide_interval_warning);
  const double span_ns = time.summary.median_ns * time.batch * timing_->operations;
  if (span_ns < least_steps_in_span / 2 * resolution_ns())
    warnings.emplace_back("too short for this clock, so the figure is coarse; use a larger size");
  return warnings;
}

}  // namespace vkbench::harness
