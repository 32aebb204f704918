#include "harness/case_run.hpp"

#include <fmt/core.h>

#include "harness/execute/background.hpp"
#include "harness/verify/dump.hpp"
#include "harness/verify/inspection.hpp"
#include "harness/verify/poison.hpp"
#include "program/limits.hpp"
#include "program/lower.hpp"

namespace vkbench::harness {
namespace {

std::unique_ptr<Job> make_job(const program::Program& program, const OpenDevice& target) {
  if (program.device_work() == nullptr) return make_host_job(program);
  return std::make_unique<DeviceJob>(program, target);
}

std::optional<Throughput> throughput_of(const Case& definition, double median_ns) {
  const auto per_second = [&](std::uint64_t amount) -> std::optional<double> {
    if (amount == 0 || median_ns <= 0) return std::nullopt;
    return static_cast<double>(amount) * 1e9 / median_ns;
  };
  Throughput rates{per_second(definition.bytes), per_second(definition.items), definition.item,
                   per_second(definition.arithmetic_operations)};
  if (rates.operations_per_s) rates.arithmetic = definition.arithmetic;
  if (!rates.bytes_per_s && !rates.items_per_s && !rates.operations_per_s) return std::nullopt;
  return rates;
}

}  // namespace

CaseRun::CaseRun(RunContext& context, const ChosenCase& chosen)
    : context_(&context),
      definition_(&chosen.definition),
      counters_(context.counters, chosen.definition) {
  result_.name = chosen.name;
  result_.probe = chosen.probe;
  result_.label = definition_->label;
  result_.variant = definition_->variant;
  result_.on = definition_->on;
  result_.params = definition_->params;
  result_.role = definition_->role;
  result_.axes = definition_->axes;
  result_.reason = "interrupted";
  attempt([&] { plan(); });
  if (result_.on == Processor::cpu && result_.role == CaseRole::kernel)
    result_.role = CaseRole::baseline;
}

template <class Body>
void CaseRun::attempt(Body body) {
  const std::uint64_t errors_before = context_->machine.vulkan->validation().errors;
  try {
    body();
  } catch (const Unsupported& reason) {
    fail(Status::skipped, reason.what());
  } catch (const gpu::DeviceLost& error) {
    lost_device_ = true;
    fail(Status::error, error.what());
  } catch (const DeviceError& error) {
    fail(Status::error, error.what());
  } catch (const UsageError& error) {
    usage_error_ = true;
    fail(Status::error, error.what());
  } catch (const program::MalformedCase& error) {
    fail(Status::error, error.what());
  } catch (const std::bad_alloc&) {
    fail(Status::error, "out of host memory; try a smaller size");
  }
  if (context_->machine.vulkan->validation().errors > errors_before)
    fail(Status::error, "the validation layer reported an error; see the warnings");
}

void CaseRun::fail(Status status, std::string reason) {
  running_.reset();
  result_.time.reset();
  result_.throughput.reset();
  for (Counter& counter : result_.counters) counter.per_second.reset();
  result_.counter_ratios.clear();
  if (result_.failed()) return;  // The first failure is the one to tell of
  result_.status = status;
  result_.reason = std::move(reason);
}

void CaseRun::plan() {
  const DeviceInfo& device = context_->device->info();
  program::Program program = program::lower(definition_->prepare, device);
  result_.on = program.device_work() != nullptr ? Processor::gpu : Processor::cpu;
  require_fit(program, device, context_->machine.free_host_bytes());
  if (definition_->beside) {
    program::Program beside = program::lower(definition_->beside, device);
    require_fit(beside, device, context_->machine.free_host_bytes());
    beside_ = std::move(beside);
  }
  result_.note = program.note;
  result_.warnings = program.warnings;
  unverified_ = std::ranges::any_of(program.resources, &program::Resource::unverified);
  program_ = std::move(program);
}

std::uint64_t CaseRun::footprint() const {
  return (program_ ? program::footprint(*program_) : 0) +
         (beside_ ? program::footprint(*beside_) : 0);
}

std::vector<Data::Content> CaseRun::loaded_data() const {
  std::vector<Data::Content> contents;
  if (!program_) return contents;
  for (const program::Resource& resource : program_->resources) {
    if (resource.initial) contents.push_back(resource.initial->loaded());
    if (resource.answer) contents.push_back(resource.answer->expected.loaded());
  }
  return contents;
}

void CaseRun::verify() {
  if (!program_) return;
  attempt([&] {
    start(*program_);
    CaseTimer::Recordings& recordings = running_->recordings;
    const bool right = check(recordings.main, "");
    // Even so: people want counters and statistics most when the output is wrong.
    if (const program::DeviceWork* work = program_->device_work()) profile(*work);
    if (!right) return running_.reset();
    result_.status = unverified_ ? Status::unverified : Status::ok;
    result_.reason = unverified_ ? "no reference: the output may be wrong" : "";
    if (definition_->timing.also_wait_idle) {
      recordings.wait_idle = running_->job->record({.wait = Wait::queue_idle});
      if (!check(*recordings.wait_idle, "through queue idle, ")) return running_.reset();
    }
    if (context_->settings.verify_only) return running_.reset();
    running_->timer.emplace(*context_, definition_->timing, *program_, *running_->job, recordings);
  });
}

void CaseRun::start(const program::Program& program) {
  running_ = std::make_unique<Running>();
  running_->job = make_job(program, context_->target);
  if (passes_when_idle(running_->job->resources()))
    throw Unsupported(
        "this input leaves the output as it was, so a device that did nothing would pass; use "
        "another input");
  running_->recordings.main =
      running_->job->record(main_mode(definition_->timing, program, *context_));
  if (!beside_) return;
  running_->beside_job = make_job(*beside_, context_->target);
  running_->beside_job->restore();
  running_->beside = running_->beside_job->record({});
}

/// The first check goes into the result, and so does a mismatch.
bool CaseRun::check(const RecordedRun& recorded, std::string_view when) {
  Job& job = *running_->job;
  Inspection inspection = run_and_inspect(
      job, recorded, definition_->items_checked ? definition_->items : 0, running_->background());
  const bool right = inspection.fault.empty();
  if (right && result_.output_crc32) return true;

  if (inspection.check.items) inspection.check.item = definition_->item;
  if (!unverified_) result_.check = std::move(inspection.check);
  result_.output_crc32 = output_crc32(job.resources());
  if (!right) {
    result_.status = Status::mismatch;
    result_.reason = fmt::format("{}{}", when, inspection.fault);
  }
  if (const auto& folder = context_->settings.dump) dump(job.resources(), *folder, result_.name);
  return right;
}

void CaseRun::profile(const program::DeviceWork& work) {
  if (context_->settings.shader_stats) result_.shader_stats = shader_stats(work, *context_->device);
  counters_.read(dynamic_cast<DeviceJob&>(*running_->job), result_);
}

void CaseRun::take_round() {
  attempt([&] {
    if (result_.on == Processor::gpu) context_->governor.heat();
    with_background(running_->background(), [&] {
      if (running_->timer) running_->timer->take_round();
    });
  });
}

void CaseRun::finish(double host_load) {
  if (running_ && running_->timer) {
    attempt([&] {
      std::optional<Measurement> measurement = running_->timer->finish(host_load);
      const CaseTimer::Recordings& recordings = running_->recordings;
      if (!measurement || !check(recordings.main, "after timing, ")) return;
      for (const std::optional<RecordedRun>* aside :
           {&recordings.round_trip, &recordings.wait_idle})
        if (*aside && !check(**aside, "after timing, ")) return;
      publish(*running_->timer, *std::move(measurement));
    });
  }
  running_.reset();
}

void CaseRun::publish(const CaseTimer& timer, Measurement measurement) {
  std::ranges::move(timer.warnings(measurement), std::back_inserter(result_.warnings));
  result_.throughput = throughput_of(*definition_, measurement.time.summary.median_ns);
  result_.time = std::move(measurement.time);
  counters_.present(result_);
}

}  // namespace vkbench::harness
