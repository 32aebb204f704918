#include "harness/trial.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <set>

#include "harness/execute/background.hpp"
#include "harness/limits.hpp"
#include "harness/system/host.hpp"

namespace vkbench::harness {
namespace {

constexpr double least_steps_in_span = 50;  // Of the clock that times it
constexpr std::uint32_t largest_batch = 64;
constexpr double host_resolution_ns = 40;
// Past this, timestamps are lost in the round trip, and it needs no command buffer of its own.
constexpr double long_work_ns = 1e6;

Workload plan(const Prepare& prepare, const DeviceInfo& device) {
  Bench bench(device);
  prepare(bench);
  require_fit(bench.workload(), device, available_host_bytes());
  return bench.workload();
}

bool is_unverified(const Workload& workload) {
  return std::ranges::any_of(workload.buffers, &Workload::Declaration::unverified);
}

}  // namespace

std::string case_name(const Probe& probe, const Case& definition) {
  return fmt::format("{}{}{}/{}", probe.name, definition.label.empty() ? "" : "/", definition.label,
                     definition.variant);
}

Trial::Trial(RunContext& context, const Probe& probe, Case definition)
    : context_(&context), definition_(std::move(definition)) {
  result_.name = case_name(probe, definition_);
  result_.probe = probe.name;
  result_.label = definition_.label;
  result_.variant = definition_.variant;
  result_.on = definition_.on;
  result_.params = definition_.params;
  result_.reason = "interrupted";
  attempt([&] {
    workload_ = plan(definition_.prepare, context.device->info());
    if (definition_.beside) beside_ = plan(definition_.beside, context.device->info());
    result_.note = workload_.note;
    result_.warnings = workload_.warnings;
    planned_ = true;
  });
}

template <class Body>
void Trial::attempt(Body body) {
  const std::uint64_t errors_before = context_->instance.validation().errors;
  const bool failed_before = context_->device->failed();
  try {
    body();
  } catch (const Unsupported& reason) {
    fail(Status::skipped, reason.what());
  } catch (const DeviceError& error) {
    if (!failed_before) {
      fail(Status::error, error.what());
    } else if (result_.status == Status::ok) {
      result_.warnings.emplace_back(
          "verified but not timed, since the device failed in another case");
      running_.reset();
    } else {
      fail(Status::skipped, "not run, since the device failed in an earlier case");
    }
  } catch (const UsageError& error) {
    context_->file_error = true;
    fail(Status::error, error.what());
  } catch (const std::bad_alloc&) {
    fail(Status::error, "out of host memory; try a smaller size");
  }
  if (context_->instance.validation().errors > errors_before)
    fail(Status::error, "the validation layer reported an error; see the warnings");
}

void Trial::fail(Status status, std::string reason) {
  running_.reset();
  result_.time.reset();
  result_.throughput.reset();
  for (Counter& counter : result_.counters) counter.per_second.reset();
  result_.counter_ratios.clear();
  if (result_.failed()) return;  // The first failure is the one to tell of
  result_.status = status;
  result_.reason = std::move(reason);
}

std::uint64_t Trial::footprint() const {
  return harness::footprint(workload_) + (beside_ ? harness::footprint(*beside_) : 0);
}

std::vector<Data::Content> Trial::loaded_data() const {
  std::vector<Data::Content> contents;
  for (const Workload::Declaration& buffer : workload_.buffers) {
    if (buffer.initial) contents.push_back(buffer.initial->loaded());
    if (buffer.output) contents.push_back(buffer.output->expected.loaded());
  }
  return contents;
}

bool Trial::restores_between_runs() const {
  return workload_.twin.steps().empty() && std::ranges::any_of(workload_.buffers, is_in_place);
}

double Trial::resolution_ns() const {
  return main_mode().timestamps ? context_->clock.resolution_ns() : host_resolution_ns;
}

RunMode Trial::main_mode() const {
  // On a software device, a spinning host would take a core from the work.
  const Wait usual = context_->device->info().is_software() ? Wait::fence : Wait::poll;
  return {.wait = definition_.timing.wait.value_or(usual),
          .timestamps = on_device() && definition_.timing.clock == Clock::device &&
                        context_->clock.trusted()};
}

std::unique_ptr<Job> Trial::make_job(const Workload& workload) const {
  if (workload.host_kernel) return make_host_job(workload);
  return std::make_unique<DeviceJob>(workload, context_->target);
}

void Trial::verify() {
  if (!planned_) return;
  attempt([&] {
    start();
    const bool right = check(running_->main, "");
    examine();
    if (!right) return running_.reset();
    const bool unverified = is_unverified(workload_);
    result_.status = unverified ? Status::unverified : Status::ok;
    result_.reason = unverified ? "no reference: the output may be wrong" : "";
    if (definition_.timing.also_wait_idle) {
      running_->wait_idle = running_->job->record({.wait = Wait::queue_idle});
      if (!check(*running_->wait_idle, "through queue idle, ")) return running_.reset();
    }
    if (context_->settings.verify_only) return running_.reset();
    plan_timing();
  });
}

void Trial::start() {
  running_ = std::make_unique<Running>();
  running_->job = make_job(workload_);
  if (running_->job->buffers().passes_when_idle())
    throw Unsupported(
        "this input leaves the output as it was, so a device that did nothing would pass; use "
        "another input");
  running_->main = running_->job->record(main_mode());
  if (!beside_) return;
  running_->beside_job = make_job(*beside_);
  running_->beside_job->restore();
  running_->beside = running_->beside_job->record({});
}

/// Runs `path` on poisoned outputs. A mismatch goes into the result.
bool Trial::check(const RecordedRun& path, std::string_view when) {
  Buffers& buffers = running_->job->buffers();
  buffers.poison();
  running_->job->restore();
  with_background(running_->beside ? &*running_->beside : nullptr, path.run_for_checking);
  Inspection inspection = buffers.inspect(definition_.items_checked ? definition_.items : 0);
  const bool right = inspection.fault.empty();
  if (right && result_.output_crc32) return true;

  result_.check = std::move(inspection.check);
  if (result_.check->items) result_.check->item = definition_.item;
  if (is_unverified(workload_)) result_.check.reset();
  result_.output_crc32 = buffers.output_crc32();
  if (!right) {
    result_.status = Status::mismatch;
    result_.reason = fmt::format("{}{}", when, inspection.fault);
  }
  if (const auto& folder = context_->settings.dump) {
    std::string stem = result_.name;
    std::ranges::replace(stem, '/', '_');
    buffers.dump(*folder / stem);
  }
  return right;
}

/// Counters and statistics, which people want most when the output is wrong.
void Trial::examine() {
  if (!on_device()) return;
  gpu::Device& device = *context_->device;
  if (context_->settings.shader_stats && device.info().has("pipelineExecutableInfo")) {
    std::set<std::string_view> seen;
    for (const Step& step : workload_.commands.steps())
      if (const auto* dispatch = std::get_if<Dispatch>(&step.command);
          dispatch != nullptr && seen.insert(dispatch->shader.name).second)
        std::ranges::move(device.shader_stats(*dispatch), std::back_inserter(result_.shader_stats));
  }
  const std::vector<std::uint32_t>& counters = context_->counters.indices();
  if (counters.empty()) return;
  try {
    gpu::CounterReadings readings =
        dynamic_cast<DeviceJob&>(*running_->job).read_counters(counters);
    running_->counters = std::move(readings.values);
    result_.counter_passes = readings.passes;
    present_counters();
  } catch (const Unsupported& reason) {
    result_.warnings.push_back(fmt::format("no counters: {}", reason.what()));
  }
}

void Trial::present_counters() {
  std::optional<double> seconds;
  if (result_.time) seconds = result_.time->summary.median_ns / 1e9;
  result_.counters = context_->counters.present(running_->counters, definition_.timing.operations,
                                                definition_.items, seconds);
  if (result_.time) result_.counter_ratios = counter_ratios(result_.counters);
}

void Trial::plan_timing() {
  Running& running = *running_;
  const Settings& settings = context_->settings;
  const RunMode mode = main_mode();

  // The fastest of a few, since any may be held up. They also show the clock's step.
  double span_ns = std::numeric_limits<double>::max();
  const auto worth_another = [&](int runs) {
    return runs == 0 || (runs < 8 && span_ns < long_work_ns) ||
           (runs < 3 && span_ns < 20 * long_work_ns);
  };
  for (int runs = 0; worth_another(runs); ++runs) {
    if (restores_between_runs()) running.job->restore();
    const Sample sample = running.main.run();
    const bool stamped = mode.timestamps && context_->clock.trusted();
    span_ns = std::min(span_ns, stamped ? sample.device_ns.value_or(0) : sample.host_ns);
  }
  const double shortfall = least_steps_in_span * resolution_ns() / std::max(span_ns, 1.0);
  if (shortfall > 1 && settings.cache == Cache::warm && workload_.twin.steps().empty() &&
      !restores_between_runs()) {
    running.batch = std::bit_ceil(
        static_cast<std::uint32_t>(std::min<double>(std::ceil(shortfall), largest_batch)));
    running.main = running.job->record({mode.wait, mode.timestamps, running.batch});
  }
  if (mode.timestamps && span_ns < long_work_ns)
    running.round_trip = running.job->record({.wait = mode.wait});

  Sampler::Sources sources{.main = source(running.main, running.batch)};
  if (running.round_trip) sources.round_trip = source(*running.round_trip, 1);
  if (running.wait_idle) sources.wait_idle = source(*running.wait_idle, 1);
  running.sampler.emplace(SamplingRules{.budget = settings.budget,
                                        .iterations = settings.iterations,
                                        .warmups = settings.warmups,
                                        .min_warmups = definition_.timing.min_warmups,
                                        .min_samples = definition_.timing.min_samples,
                                        .interrupted = context_->observer.interrupted},
                          std::move(sources), context_->stopwatch,
                          on_device() ? &context_->governor : nullptr);
}

Sampler::Take Trial::source(const RecordedRun& path, std::uint32_t batch) {
  const double operations = static_cast<double>(batch) * definition_.timing.operations;
  return [this, &path, operations, restores = restores_between_runs()] {
    if (restores) running_->job->restore();
    if (context_->settings.cache == Cache::cold) context_->rig.evict(definition_.on);
    Sample sample = path.run();
    sample.host_ns /= operations;
    if (sample.device_ns) *sample.device_ns /= operations;
    for (Pass& pass : sample.passes) pass.median_ns /= operations;
    return sample;
  };
}

void Trial::take_round() {
  attempt([&] {
    if (on_device()) context_->governor.heat();
    with_background(running_->beside ? &*running_->beside : nullptr, [&] {
      if (running_->sampler) running_->sampler->take_round();
    });
  });
}

void Trial::finish(double host_load) {
  if (running_ && running_->sampler) {
    attempt([&] {
      std::optional<Measurement> measurement = running_->sampler->finish();
      if (!measurement) return;
      measurement->time.host_load = host_load;
      if (!check(running_->main, "after timing, ")) return;
      for (const std::optional<RecordedRun>* aside : {&running_->round_trip, &running_->wait_idle})
        if (*aside && !check(**aside, "after timing, ")) return;
      publish(*std::move(measurement));
    });
  }
  running_.reset();
}

void Trial::publish(Measurement measurement) {
  Time& time = measurement.time;
  time.wait = running_->main.wait_name;
  time.batch = running_->batch;
  time.submissions = running_->main.submissions;
  time.cache = context_->settings.cache;
  if (workload_.twin.steps().empty())
    for (const Workload::Declaration& buffer : workload_.buffers)
      time.working_set_bytes += buffer.size;
  add_warnings(measurement);

  const auto per_second = [&](std::uint64_t amount) -> std::optional<double> {
    if (amount == 0 || time.summary.median_ns <= 0) return std::nullopt;
    return static_cast<double>(amount) * 1e9 / time.summary.median_ns;
  };
  if (definition_.bytes > 0 || definition_.items > 0)
    result_.throughput = {per_second(definition_.bytes), per_second(definition_.items),
                          definition_.item};
  result_.time = std::move(time);
  present_counters();
}

void Trial::add_warnings(const Measurement& measurement) {
  const Time& time = measurement.time;
  std::vector<std::string>& warnings = result_.warnings;
  if (on_device() && definition_.timing.clock == Clock::device && time.clock == Clock::host)
    warnings.push_back(fmt::format(
        "timed by the host's clock, with the cost of submitting, because {}; a larger size makes "
        "that matter less",
        context_->clock.complaint()));
  if (measurement.clock_sagged)
    warnings.emplace_back(
        "the GPU's clock sagged and did not recover, so the figure may be slow; check its cooling "
        "and power, stop other GPU work, or raise --max-time");
  if (time.host_was_busy())
    warnings.emplace_back(
        "the host is busy: other processes took over a quarter of its cores; stop them and run "
        "again");
  if (time.stop == Stop::budget)
    warnings.emplace_back(
        "the budget ended before the interval closed to ±0.5%; raise --max-time for a tighter one");
  const double span_ns = time.summary.median_ns * time.batch * definition_.timing.operations;
  if (span_ns < least_steps_in_span / 2 * resolution_ns())
    warnings.emplace_back("too short for this clock, so the figure is coarse; use a larger size");
}

}  // namespace vkbench::harness
