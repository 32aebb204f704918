#include "harness/case_run.hpp"

#include <fmt/core.h>

#include "base/plain_text.hpp"
#include "data/closeness.hpp"
#include "harness/counters/shader_stats.hpp"
#include "harness/execute/background.hpp"
#include "harness/identity.hpp"
#include "harness/safety/verdict.hpp"
#include "harness/verify/inspection.hpp"
#include "program/build.hpp"
#include "program/limits.hpp"

namespace vkbench::harness {
namespace {

std::unique_ptr<Job> make_job(const program::Program& program, const OpenDevice& target,
                              Checking checking, const Reused& reused) {
  if (program.device_work() == nullptr) return make_host_job(program);
  return std::make_unique<DeviceJob>(
      program, target, checking == Checking::on_device ? Inputs::shared : Inputs::own, reused);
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

void compile_ahead(vulkan::Device& device, const program::Program& program) {
  try {
    for (const program::Step& step : program.device_work()->steps)
      if (const auto* dispatch = std::get_if<program::Dispatch>(&step.command))
        device.compile_ahead(*dispatch->pipeline);
  } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch)
  }
}

CaseRun::CaseRun(RunContext& context, const ChosenCase& chosen, bool in_turns)
    : context_(&context),
      definition_(&chosen.definition),
      in_turns_(in_turns),
      counters_(context.counters, chosen.definition),
      result_(blank_result(chosen)) {}

void CaseRun::plan() {
  attempt([&] { build(); });
  if (result_.on == Processor::cpu && result_.role == CaseRole::kernel)
    result_.role = CaseRole::baseline;
}

template <class Body>
void CaseRun::attempt(Body body) {
  const std::uint64_t errors_before = context_->machine.vulkan->validation().errors;
  const std::uint64_t dropped_before = context_->device->dropped_submissions();
  try {
    context_->shared.mend();
    body();
  } catch (const Unsupported& reason) {
    fail(Status::skipped, reason.what());
  } catch (const vulkan::DeviceLost& error) {
    loss_ = error.hung ? Loss::device_hung : Loss::device_failed;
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
  if (context_->device->dropped_submissions() > dropped_before) {
    met_dropped_work_ = true;
    context_->shared.distrust_all();
  }
  // A case that is to go on does so, since the checks to come may show what went wrong.
  if (!result_.passed() || !running_) fail_if_work_was_dropped();
  if (!result_.passed()) running_.reset();
  if (!result_.passed() && checking_ == Checking::on_device) context_->shared.distrust_inputs();
}

void CaseRun::fail(Status status, const std::string& reason) {
  result_.time.reset();
  result_.throughput.reset();
  for (Counter& counter : result_.counters) counter.per_second.reset();
  result_.counter_ratios.clear();
  if (result_.failed()) return;  // The first failure is the one to tell of
  result_.status = status;
  result_.reason = on_one_line(reason);
}

/// Any other failure may only follow from dropped work, so the reason always mentions that.
void CaseRun::fail_if_work_was_dropped() {
  if (!std::exchange(met_dropped_work_, false)) return;
  running_.reset();
  usage_error_ = false;
  if (result_.status == Status::mismatch) {
    result_.reason += fmt::format(". Meanwhile {}", vulkan::dropped_work_text);
    return;
  }
  fail(Status::error, "");
  result_.reason = vulkan::dropped_work_text;
}

void CaseRun::build() {
  const DeviceInfo& device = context_->device->info();
  const auto fits = std::bind_front(fits_in_registers, std::ref(*context_->device));
  program::Program program = program::build(definition_->prepare, device, fits);
  result_.on = program.device_work() != nullptr ? Processor::gpu : Processor::cpu;
  require_fit(program, device, context_->machine.free_host_bytes());
  if (definition_->beside) {
    program::Program beside = program::build(definition_->beside, device, fits);
    require_fit(beside, device, context_->machine.free_host_bytes());
    beside_ = std::move(beside);
  }
  result_.work = work_of(*definition_, program);
  result_.shader_hash = shader_hash_of(program);
  result_.same_as = program.same_as;
  result_.note = program.note;
  result_.warnings = program.warnings;
  checking_ = choose_checking(program, device, context_->machine.free_host_bytes());
  program_ = std::move(program);
}

void CaseRun::compile_ahead() const {
  if (program_) harness::compile_ahead(*context_->device, *program_);
}

/// Lists each input twice: the copy that the case reads, and the one that it is compared with.
std::vector<Data> CaseRun::shared_data() const {
  if (!program_ || checking_ == Checking::on_host) return {};
  std::vector<Data> shared = master_copies(*program_);
  for (const program::Resource& resource : program_->resources)
    if (resource.shareable() || resource.in_place()) shared.push_back(*resource.initial);
  return shared;
}

std::uint64_t CaseRun::footprint(const CaseRun* other) const {
  if (!program_) return 0;
  const DeviceInfo& device = context_->device->info();
  std::uint64_t bytes =
      program::footprint(*program_, device) + (beside_ ? program::footprint(*beside_, device) : 0);
  if (checking_ == Checking::on_device)
    for (const Data& copy : master_copies(*program_)) bytes += copy.size();
  const std::vector<Data> others = other != nullptr ? other->shared_data() : std::vector<Data>{};
  for (const Data& data : shared_data())
    if (std::ranges::any_of(others, std::bind_front(&Data::shares_content_with, data)))
      bytes -= data.size();
  return bytes;
}

std::vector<Data::Content> CaseRun::loaded_data() const {
  std::vector<Data::Content> contents;
  if (!program_) return contents;
  for (const program::Resource& resource : program_->resources) {
    if (resource.initial) contents.push_back(resource.initial->loaded());
    if (!resource.answer) continue;
    contents.push_back(resource.answer->expected.loaded());
    if (resource.answer->poison) contents.push_back(resource.answer->poison->loaded());
  }
  return contents;
}

void CaseRun::verify(const CaseRun* pool_owner) {
  if (!program_) return;
  attempt([&] {
    if (!passes_spot_check(context_->settings.spot_check)) return;
    start(*program_, pool_owner);
    const bool right = passes_verification();
    // Profile a wrong case too: that is when people most want counters and statistics.
    if (const program::DeviceWork* work = program_->device_work()) profile(*work);
    if (!right) return;
    const bool unverified =
        std::ranges::any_of(program_->resources, &program::Resource::unverified);
    result_.status = unverified ? Status::unverified : Status::ok;
    result_.reason = unverified ? "no reference: the output may be wrong" : "";
    if (context_->settings.verify_only) return running_.reset();
    running_->timer.emplace(*context_, definition_->timing, *program_, *running_->job,
                            running_->recordings, in_turns_);
    if (!in_turns_) spoil_device_outputs();
  });
}

void CaseRun::verify_further(Nanoseconds budget) {
  if (!running_) return;
  attempt([&] {
    if (result_.safety || passes_spot_check(Effort::brief))
      running_->verifier->check_many(running_->recordings.main, budget);
  });
}

/// It comes before the device runs the kernel, which a stray access could crash.
bool CaseRun::passes_spot_check(Effort effort) {
  if (effort == Effort::none || !program_->has_users_shader()) return true;
  for (const program::Resource& resource : program_->resources)
    if (resource.initial) contents_.push_back(resource.initial->load());
  SpotCheck::Outcome outcome = context_->spot_check.check(*program_, effort);
  if (judge_safety(std::move(outcome.safety), program_->safety, result_)) return false;
  if (!outcome.error.empty()) throw DeviceError(outcome.error);
  std::ranges::move(outcome.warnings, std::back_inserter(result_.warnings));
  return true;
}

void CaseRun::mend() {
  if (running_) attempt([&] { running_->job->mend(); });
}

void CaseRun::start(const program::Program& program, const CaseRun* pool_owner) {
  const Reused reused = find_reusable(
      program, pool_owner != nullptr ? pool_owner->running_->job->resources() : HeldResources{});
  if (pool_owner != nullptr && !has_same_inputs(program, reused))
    result_.warnings.push_back(fmt::format(
        "its inputs are not those of '{}'; if they should be, describe the buffers alike",
        pool_owner->result_.variant));
  running_ = std::make_unique<Running>();
  running_->job = make_job(program, context_->target, checking_, reused);
  contents_ = loaded_data();
  if (passes_when_idle(program.resources))
    throw Unsupported(
        "this input leaves the output as it was, so a device that did nothing would pass; use "
        "another input");
  note_caveats(program);
  if (program.identify_answer) {
    const program::AnswerIdentity identity = program.identify_answer();
    result_.work->answer_group = identity.group;
    result_.work->written_bytes = identity.written_bytes;
  }
  running_->recordings.main =
      running_->job->record(main_mode(definition_->timing, program, *context_));
  if (definition_->timing.also_wait_idle)
    running_->recordings.wait_idle = running_->job->record({.wait = Wait::queue_idle});
  if (beside_) {
    running_->beside_job =
        make_job(*beside_, context_->target, Checking::on_host, find_reusable(*beside_, {}));
    running_->beside = running_->beside_job->record({});
  }
  running_->verifier.emplace(
      *context_,
      Verifier::Subject{&program, running_->job.get(), running_->background(),
                        definition_->items_checked ? definition_->items : 0, definition_->item},
      checking_, result_);
}

void CaseRun::note_caveats(const program::Program& program) {
  for (const program::Resource& resource : program.resources) {
    if (!resource.answer || !resource.answer->assess) continue;
    Caveats caveats = resource.answer->assess();
    if (!caveats.note.empty()) result_.note += (result_.note.empty() ? "" : ", ") + caveats.note;
    if (!caveats.warning.empty()) result_.warnings.push_back(std::move(caveats.warning));
  }
}

bool CaseRun::passes_verification() {
  Verifier& verifier = *running_->verifier;
  const CaseTimer::Recordings& recordings = running_->recordings;
  if (!verifier.check_many(recordings.main, context_->settings.check_budget)) return false;
  if (recordings.wait_idle && !verifier.check_again(*recordings.wait_idle, "through queue idle, "))
    return false;
  // Otherwise the last check comes after timing, or was the host's already.
  return !context_->settings.verify_only || checking_ == Checking::on_host ||
         verifier.check_last(recordings.main, "");
}

bool CaseRun::passes_after_timing() {
  Verifier& verifier = *running_->verifier;
  const CaseTimer::Recordings& recordings = running_->recordings;
  for (const std::optional<RecordedRun>* aside : {&recordings.round_trip, &recordings.wait_idle})
    if (*aside && !verifier.check_again(**aside, "after timing, ")) return false;
  return verifier.check_last(recordings.main, "after timing, ");
}

void CaseRun::profile(const program::DeviceWork& work) {
  if (context_->settings.shader_stats) result_.shader_stats = shader_stats(work, *context_->device);
  auto& job = dynamic_cast<DeviceJob&>(*running_->job);
  result_.memory = job.shown_placements();
  counters_.read(job, result_);
}

/// Spoils a GPU case's outputs, so that the next check sees only the work of timed runs.
void CaseRun::spoil_device_outputs() {
  if (result_.on == Processor::gpu) running_->verifier->spoil_outputs();
}

void CaseRun::take_round(bool is_alone) {
  attempt([&] {
    if (result_.on == Processor::gpu) context_->governor.heat();
    CaseTimer& timer = *running_->timer;
    Verifier& verifier = *running_->verifier;
    if (in_turns_) verifier.spoil_outputs();
    with_background(running_->background(), [&] { timer.take_round(); });
    // The next candidate would overwrite this turn's outputs, and be blamed for any damage.
    const bool is_last = in_turns_ || !timer.wants_round();
    if (!verifier.wants_leftovers(is_last) || !verifier.check_leftovers() || is_last) return;
    spoil_device_outputs();
    if (is_alone) timer.warm_again();
  });
}

void CaseRun::finish(double host_load) {
  if (running_ && running_->timer) {
    attempt([&] {
      std::optional<Measurement> measurement = running_->timer->finish(host_load);
      if (measurement && passes_after_timing()) publish(*running_->timer, *std::move(measurement));
    });
  }
  fail_if_work_was_dropped();
  if (const std::optional<Check>& check = result_.check;
      result_.passed() && check && check->tolerance_used)
    result_.note = margin_text(check->outputs.empty() ? tolerance_text(check->tolerance)
                                                      : "within the tolerance",
                               *check->tolerance_used) +
                   (result_.note.empty() ? "" : "; " + result_.note);
}

void CaseRun::free_memory() {
  running_.reset();
  contents_.clear();
}

void CaseRun::publish(const CaseTimer& timer, Measurement measurement) {
  std::ranges::move(timer.warnings(measurement), std::back_inserter(result_.warnings));
  result_.throughput = throughput_of(*definition_, measurement.time.summary.median_ns);
  result_.time = std::move(measurement.time);
  counters_.present(result_);
}

}  // namespace vkbench::harness
