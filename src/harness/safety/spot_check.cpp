#include "harness/safety/spot_check.hpp"

#include <fmt/core.h>

#include "harness/safety/verdict.hpp"
#include "os/host_limits.hpp"
#include "program/abilities.hpp"
#include "program/build.hpp"
#include "program/limits.hpp"

namespace vkbench::harness {
namespace {

/// A kernel's budget at full effort, in the interpreter's units. A reference gets half as much.
constexpr std::uint64_t kernel_work = 200'000'000;

/// Runs a program on the device as far as the interpreter asks, and no further.
class DeviceAhead {
 public:
  DeviceAhead(const program::Program& program, const OpenDevice& target)
      : program_(&program), target_(target) {}

  std::optional<interpreter::DeviceState> state_before(std::size_t step) try {
    if (!job_) {
      program::require_fit(*program_, target_.device->info(), os::available_host_bytes());
      job_.emplace(*program_, target_, Inputs::own, find_reusable(*program_, {}));
      job_->start_afresh();
    }
    job_->run_steps(std::exchange(steps_done_, step), step);
    job_->fetch_images();
    const auto read = [this](std::uint32_t index, std::uint64_t offset, std::span<std::byte> to) {
      job_->resources()[index].storage()->read(program::guard_bytes + offset, to);
    };
    return interpreter::DeviceState{read, job_->addresses()};
  } catch (const Unsupported&) {
    return std::nullopt;  // A reference may need more than the device under test has
  }

 private:
  const program::Program* program_;
  OpenDevice target_;
  std::optional<DeviceJob> job_;
  std::size_t steps_done_ = 0;
};

void judge_loops(std::string_view whose, const interpreter::Report& report,
                 const DeviceInfo& device, SpotCheck::Outcome& outcome) {
  const std::optional<std::uint32_t> limit = program::quirks_of(device).loop_limit;
  if (!limit) return;
  const std::string habit = fmt::format(
      "{} silently ends an invocation's loops after {} iterations in all", device.name, *limit);
  if (report.least_rounds > *limit && outcome.error.empty())
    outcome.error =
        fmt::format("{}, and {} run longer, or for ever: {}. Use a smaller size, or another device",
                    habit, whose, report.long_loop);
  else if (report.most_rounds > *limit || (report.finished == 0 && report.has_loops))
    outcome.warnings.push_back(
        fmt::format("{}, and the interpreter cannot tell whether {} run longer; try another device",
                    habit, whose));
}

}  // namespace

interpreter::Report SpotCheck::interpret(const program::Program& program, const DeviceInfo& device,
                                         std::uint64_t work) const {
  const std::optional<std::uint32_t> loop_limit = program::quirks_of(device).loop_limit;
  // It can take seconds to see that a loop passes such a limit, and so does the device's run.
  const std::uint64_t most = work * (loop_limit ? 10 : 2);
  DeviceAhead ahead(program, target_);
  interpreter::Report report = interpreter::interpret(
      program, {.subgroup_size = device.subgroup_size,
                .budget = {work, most},
                .loop_limit = loop_limit,
                .may_go_on = [this](std::uint64_t /*finished*/) { return !*interrupted_; },
                .ask_device = std::bind_front(&DeviceAhead::state_before, &ahead)});
  report.read = {};
  return report;
}

SpotCheck::Outcome SpotCheck::check(const program::Program& program, Effort effort) {
  const DeviceInfo& device = target_.device->info();
  const std::uint64_t work = effort == Effort::full ? kernel_work : kernel_work / 16;
  const interpreter::Report kernel = interpret(program, device, work);
  Outcome outcome{safety_of(kernel, program.safety)};
  judge_loops("this kernel's", kernel, device, outcome);
  if (const auto& reference = program.safety.reference) {
    if (!references_.contains({reference, effort})) {
      program::Program built = program::build(reference->prepare, reference->device);
      built.safety.allowed = program.safety.allowed;
      references_[{reference, effort}] = interpret(built, reference->device, work / 2);
    }
    const interpreter::Report& report = references_.at({reference, effort});
    add_reference(outcome.safety, report);
    judge_loops("the reference's", report, reference->device, outcome);
  }
  if (!outcome.safety.not_checked.empty())
    outcome.warnings.push_back("not checked for undefined behaviour: " +
                               outcome.safety.not_checked);
  return outcome;
}

}  // namespace vkbench::harness
