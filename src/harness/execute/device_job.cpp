#include "harness/execute/device_job.hpp"

#include <fmt/core.h>

#include "program/slicing.hpp"

namespace vkbench::harness {
namespace {

void add_to_pass(std::vector<Pass>& passes, const std::string& name, double ns) {
  if (name.empty()) return;
  const auto pass = std::ranges::find(passes, name, &Pass::name);
  if (pass == passes.end())
    passes.push_back({name, ns});
  else
    pass->median_ns += ns;
}

}  // namespace

DeviceJob::DeviceJob(const program::Program& program, const OpenDevice& target)
    : Job(program, [&](const auto& type) { return target.device->allocate(type); }),
      work_(program.device_work()),
      target_(target) {
  for (const HeldResource& resource : resources()) storage_.push_back(resource.storage());
  prepare_restoring();
  restore();
  rehearse();
}

void DeviceJob::prepare_restoring() {
  program::Steps copies;
  for (std::uint32_t index = 0; index < resources().size(); ++index) {
    const program::Resource& resource = resources()[index].declared();
    if (!resource.in_place()) continue;
    const auto spare = static_cast<std::uint32_t>(storage_.size());
    const HeldResource pristine(
        resource, spare,
        std::visit([&](const auto& type) { return target_.device->allocate(type); },
                   resource.type));
    storage_.push_back(pristine.storage());
    copies.push_back({program::Copy{{spare, 0, resource.bytes()}, {index, 0, resource.bytes()}}});
  }
  if (!copies.empty()) restore_ = target_.device->record(copies, storage_, Wait::fence, false);
}

void DeviceJob::rehearse() {
  const auto time = [&](std::span<const program::Step> steps) {
    const auto done = target_.device->record(steps, storage_, Wait::fence, false)->run();
    return Nanoseconds(done.completed - done.submitted);
  };
  const Nanoseconds limit = std::max(target_.timeout, program::longest_submission);
  predicted_ = program::predict_duration(work_->steps, time, limit);
  if (predicted_ > limit)
    throw Unsupported(
        fmt::format("one run would take about {}; raise --timeout past that, or use a smaller size",
                    format_duration(predicted_.count())));
  // Only a whole run leaves state fit for the next.
  for (const HeldResource& resource : resources())
    if (resource.declared().role == program::Resource::Role::state) resource.write_initial();
}

void DeviceJob::restore() {
  if (restore_) restore_->run();
}

RecordedRun DeviceJob::record(const RunMode& mode) {
  const auto runner = [&](const std::vector<Submission>& submissions) {
    return [this, submissions, mode] {
      return work_->host_copies ? run_with_copies(submissions) : run(submissions, mode.timestamps);
    };
  };
  const std::vector<Submission> timed = record_submissions(work_->steps, mode);
  const bool has_twin = !work_->twin.empty();
  return {.run = runner(timed),
          .run_for_checking = runner(has_twin ? record_submissions(work_->twin, mode) : timed),
          .wait_name = timed.front().recording->wait_name(),
          .submissions = static_cast<std::uint32_t>(timed.size())};
}

std::vector<DeviceJob::Submission> DeviceJob::record_submissions(const program::Steps& once,
                                                                 const RunMode& mode) {
  program::Steps steps;
  for (std::uint32_t repeat = 0; repeat < mode.batch; ++repeat)
    steps.insert(steps.end(), once.begin(), once.end());

  std::vector<Submission> submissions;
  for (const program::Steps& part : cut_into_submissions(steps, predicted_)) {
    Submission& submission = submissions.emplace_back();
    submission.recording = target_.device->record(part, storage_, mode.wait, mode.timestamps);
    for (const program::Step& step : part)
      if (submission.passes.empty() || !step.pass.empty()) submission.passes.push_back(step.pass);
  }
  return submissions;
}

Sample DeviceJob::run(std::span<const Submission> submissions, bool timestamps) const {
  Sample sample;
  double device_ns = 0;
  bool stamped = timestamps;
  for (const Submission& submission : submissions) {
    const gpu::Completion done = submission.recording->run();
    sample.host_ns += Nanoseconds(done.completed - done.submitted).count();
    if (!timestamps) continue;
    const std::vector<double> intervals = target_.clock->intervals(done);
    stamped = stamped && !intervals.empty();
    for (std::size_t index = 0; index < intervals.size(); ++index) {
      device_ns += intervals[index];
      add_to_pass(sample.passes, submission.passes[index], intervals[index]);
    }
  }
  if (stamped)
    sample.device_ns = device_ns;
  else
    sample.passes.clear();
  return sample;
}

/// As a program would that has its data in ordinary memory.
Sample DeviceJob::run_with_copies(std::span<const Submission> submissions) {
  const auto start = std::chrono::steady_clock::now();
  for (const HeldResource& resource : resources()) resource.write_initial();
  run(submissions, false);
  downloads_.resize(resources().size());
  for (std::size_t index = 0; index < resources().size(); ++index) {
    const HeldResource& resource = resources()[index];
    if (!resource.declared().answer) continue;
    downloads_[index].resize(resource.declared().bytes());
    resource.read_into(downloads_[index]);
  }
  return {.host_ns = Nanoseconds(std::chrono::steady_clock::now() - start).count()};
}

gpu::CounterReadings DeviceJob::read_counters(std::span<const std::uint32_t> counters) {
  return target_.device->read_counters(counters, cut_into_submissions(work_->steps, predicted_),
                                       storage_, [this] { restore(); });
}

}  // namespace vkbench::harness
