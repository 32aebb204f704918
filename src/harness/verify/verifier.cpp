#include "harness/verify/verifier.hpp"

#include <fmt/core.h>

#include "harness/execute/background.hpp"
#include "harness/verify/dump.hpp"
#include "harness/verify/inspection.hpp"
#include "os/spread_threads.hpp"
#include "program/limits.hpp"
#include "shaders.hpp"

namespace vkbench::harness {
namespace {

constexpr std::uint64_t usual_runs = 100;
constexpr std::uint64_t most_runs = 1000;

bool has_answer(const program::Program& program) {
  return std::ranges::any_of(program.resources, [](const program::Resource& resource) {
    return resource.answer.has_value();
  });
}

Tolerance widest_tolerance(const program::Program& program) {
  Tolerance widest;
  for (const program::Resource& resource : program.resources) {
    if (!resource.answer) continue;
    widest.ulp = std::max(widest.ulp, resource.answer->tolerance.ulp);
    widest.absolute = std::max(widest.absolute, resource.answer->tolerance.absolute);
    widest.relative = std::max(widest.relative, resource.answer->tolerance.relative);
  }
  return widest;
}

/// Shared memory, in bytes, of the user's shader that takes the most.
std::uint64_t users_shared_bytes(const program::Program& program) {
  std::uint64_t bytes = 0;
  if (!program.has_users_shader()) return bytes;
  for (const program::Step& step : program.device_work()->steps)
    if (const auto* dispatch = std::get_if<program::Dispatch>(&step.command))
      bytes = std::max(bytes, dispatch->pipeline->needs.shared_bytes);
  return bytes;
}

void spoil_shared_memory(std::uint64_t bytes, Bench& bench) {
  const DeviceInfo& device = bench.device();
  bench.commands().dispatch(
      {.shader = shaders::check_shared,
       .groups = device.is_software() ? 32U : 4096U,  // Enough to reach every core
       .workgroup_size = device.fit_workgroup(64),
       .constants = {static_cast<std::uint32_t>(ceil_div(bytes, 4))},
       .buffers = {bench.scratch(sizeof(std::uint32_t))}});
}

}  // namespace

Checking choose_checking(const program::Program& program, const DeviceInfo& device,
                         std::uint64_t free_host_bytes) {
  if (program.device_work() == nullptr || device.is_software() || !has_answer(program) ||
      !can_digest(program, device))
    return Checking::on_host;
  std::uint64_t bytes = program::footprint(program, device) + digest_bytes(program);
  for (const Data& copy : master_copies(program)) bytes += copy.size();
  // Others use the memory too, and a case that fits must not fail for the sake of its checks.
  const std::uint64_t room = device.unified_memory
                                 ? std::min(device.memory_bytes, free_host_bytes / 2)
                                 : device.memory_bytes;
  return bytes <= room / 2 ? Checking::on_device : Checking::on_host;
}

Verifier::Verifier(RunContext& context, const Subject& subject, Checking checking, Result& result)
    : context_(&context), subject_(subject), result_(&result) {
  if (checking == Checking::on_device) on_device_.emplace(subject.job->resources(), context.target);
  if (const std::uint64_t bytes = users_shared_bytes(*subject.program); bytes > 0)
    spoil_shared_memory_.emplace(std::bind_front(spoil_shared_memory, bytes), context.target);
  for (const Start& start : starts_for(subject.program->resources)) records_.push_back({start});
}

bool Verifier::check_many(const RecordedRun& recorded, Nanoseconds budget) {
  Stopwatch& stopwatch = *context_->machine.stopwatch;
  const auto run_from = [&](Record& record, Judge judge) {
    ++record.runs;
    if (!execute(recorded, record.start, judge)) ++record.wrong;
  };
  std::optional<os::SpreadThreads> spread;
  if (context_->device->info().is_software() && subject_.program->has_users_shader())
    spread.emplace();
  const Nanoseconds before_first = stopwatch.now();
  run_from(records_.front(), Judge::host);

  const Nanoseconds begun = stopwatch.now();
  const std::uint64_t runs_before = runs_;
  // The host's check says nothing about the time of the device's.
  for (Nanoseconds each = on_device_ ? Nanoseconds{} : begun - before_first;
       wants_another(stopwatch.now() - begun, each, budget);) {
    run_from(records_[runs_ % records_.size()], Judge::quickest);
    each = (stopwatch.now() - begun) / static_cast<double>(runs_ - runs_before);
  }
  // Too few runs cannot tell a race from a start that always fails.
  for (const bool fixed : {true, false}) {
    const auto failed = std::ranges::find_if(records_, [&](const Record& record) {
      return record.wrong > 0 && record.start.is_fixed() == fixed;
    });
    while (failed != records_.end() && failed->runs < convincing_runs && wrong_runs_ < runs_ &&
           !damaged_)
      run_from(*failed, Judge::quickest);
  }
  return settle("", damaged_ || !cause_.empty() ? "" : diagnose(records_));
}

bool Verifier::wants_another(Nanoseconds spent, Nanoseconds each, Nanoseconds budget) const {
  if (damaged_ || !has_answer(*subject_.program) || *context_->observer.interrupted) return false;
  if (subject_.program->has_users_shader()) {
    if (runs_ < records_.size()) return true;  // Or the verdict would depend on the kernel's speed
    if (runs_ < most_runs && wrong_runs_ == 0 && spent < budget / 10) return true;
  }
  return runs_ < usual_runs && (spent + each * static_cast<double>(usual_runs - runs_) <= budget ||
                                spent + each <= budget / 4);
}

bool Verifier::check_again(const RecordedRun& recorded, std::string_view when) {
  execute(recorded, {.scratch = as_left}, Judge::quickest);
  return settle(when);
}

bool Verifier::check_last(const RecordedRun& recorded, std::string_view when) {
  execute(recorded, {.scratch = as_left}, Judge::host);
  return settle(when);
}

bool Verifier::wants_leftovers(bool last_round) const {
  // The device's checks are never left out, since they also watch over the shared inputs.
  return (on_device_ || last_round || spent_on_leftovers_ < context_->settings.check_budget / 10) &&
         !subject_.program->has_twin() && has_answer(*subject_.program);
}

bool Verifier::check_leftovers() {
  const Nanoseconds begun = context_->machine.stopwatch->now();
  is_right(Judge::quickest);
  spent_on_leftovers_ += context_->machine.stopwatch->now() - begun;
  return settle("after timing, ");
}

void Verifier::spoil_outputs() {
  const Nanoseconds begun = context_->machine.stopwatch->now();
  set_start({.scratch = as_left}, Judge::quickest);
  spent_on_leftovers_ += context_->machine.stopwatch->now() - begun;
}

void Verifier::set_start(const Start& start, Judge judge) {
  const auto seed = static_cast<std::uint32_t>(runs_);
  if (on_device_ && judge == Judge::quickest)
    on_device_->write_start(start, seed);
  else
    write_start(subject_.job->resources(), start, seed);
  subject_.job->send_images();
  subject_.job->restore();
}

bool Verifier::execute(const RecordedRun& recorded, const Start& start, Judge judge) {
  set_start(start, judge);
  if (spoil_shared_memory_) spoil_shared_memory_->recorded().run();
  with_background(subject_.background, recorded.run_for_checking);
  return is_right(judge);
}

/// The first run goes into the result, and so does the first wrong one.
bool Verifier::is_right(Judge judge) {
  const bool is_first = runs_++ == 0;
  subject_.job->fetch_images();
  if (on_device_ && judge == Judge::quickest && on_device_->is_surely_right()) return true;
  const HeldResources resources = subject_.job->resources();
  // A changed input stays changed, so it can wait for the device's next check and the host's last.
  Inspection inspection = inspect(resources, {is_first, subject_.items, !is_first || !on_device_});
  const bool right = inspection.fault.empty();
  if (right && on_device_) on_device_->learn_right_elements();
  damaged_ = damaged_ || inspection.did_damage;
  const bool is_first_wrong = !right && wrong_runs_++ == 0;
  if (!is_first && !is_first_wrong) return right;

  if (!is_first) inspection = inspect(resources, {true, subject_.items});
  first_fault_ = std::move(inspection.fault);
  cause_ = std::move(inspection.cause);
  check_ = std::move(inspection.check);
  result_->output_crc32 = inspection.output_crc32;
  if (const auto& folder = context_->settings.dump) dump(resources, *folder, result_->name);
  return right;
}

bool Verifier::settle(std::string_view when, std::string_view diagnosis) {
  if (std::ranges::none_of(subject_.program->resources, &program::Resource::unverified)) {
    result_->check = check_;
    result_->check->runs = runs_;
    result_->check->wrong_runs = wrong_runs_;
    result_->check->tolerance = widest_tolerance(*subject_.program);
    result_->check->outputs = subject_.program->output_terms;
    if (check_.items) result_->check->item = subject_.item;
  }
  if (wrong_runs_ == 0) return true;
  result_->status = Status::mismatch;
  result_->reason = fmt::format("{}{}", when, first_fault_);
  if (wrong_runs_ < runs_)
    result_->reason += fmt::format(". Wrong in {} of {} runs", wrong_runs_, runs_);
  for (const std::string_view more : {std::string_view(cause_), diagnosis})
    if (!more.empty()) result_->reason += fmt::format(". {}", more);
  return false;
}

}  // namespace vkbench::harness
