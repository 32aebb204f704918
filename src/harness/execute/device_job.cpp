#include "harness/execute/device_job.hpp"

#include <fmt/core.h>

#include "harness/slicing.hpp"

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

DeviceJob::DeviceJob(const Workload& workload, const OpenDevice& target)
    : workload_(&workload),
      target_(target),
      buffers_(workload, [&](std::uint64_t size,
                             Memory memory) { return target.device->allocate(size, memory); }),
      storage_(buffers_.storage().begin(), buffers_.storage().end()) {
  prepare_restoring();
  restore();
  const auto time = [&](std::span<const Step> steps) {
    const auto done = target.device->record(steps, bindings(), Wait::fence, false)->run();
    return Nanoseconds(done.completed - done.submitted);
  };
  const Nanoseconds limit = std::max(target.timeout, longest_submission);
  predicted_ = predict_duration(workload.commands.steps(), time, limit);
  buffers_.reset_state();
  if (predicted_ > limit)
    throw Unsupported(
        fmt::format("one run would take about {}; raise --timeout past that, or use a smaller size",
                    format_duration(predicted_.count())));
}

void DeviceJob::prepare_restoring() {
  Commands copies;
  for (std::uint32_t index = 0; index < workload_->buffers.size(); ++index) {
    const Workload::Declaration& buffer = workload_->buffers[index];
    if (!is_in_place(buffer)) continue;
    copies.copy({.index = static_cast<std::uint32_t>(storage_.size()), .size = buffer.size},
                {.index = index, .size = buffer.size});
    storage_.push_back(target_.device->allocate(guard_bytes + buffer.size, buffer.memory));
    write_payload(*storage_.back(), *buffer.initial->load());
  }
  if (!copies.steps().empty())
    restore_ = target_.device->record(copies.steps(), bindings(), Wait::fence, false);
}

void DeviceJob::restore() {
  if (restore_) restore_->run();
}

RecordedRun DeviceJob::record(const RunMode& mode) {
  const auto runner = [&](const std::vector<Submission>& submissions) {
    return [this, submissions, mode] {
      return workload_->host_copies ? run_with_copies(submissions)
                                    : run(submissions, mode.timestamps);
    };
  };
  const std::vector<Submission> timed = record_submissions(workload_->commands, mode);
  const bool has_twin = !workload_->twin.steps().empty();
  return {.run = runner(timed),
          .run_for_checking = runner(has_twin ? record_submissions(workload_->twin, mode) : timed),
          .wait_name = timed.front().recording->wait_name(),
          .submissions = static_cast<std::uint32_t>(timed.size())};
}

std::vector<DeviceJob::Submission> DeviceJob::record_submissions(const Commands& commands,
                                                                 const RunMode& mode) {
  std::vector<Step> steps;
  for (std::uint32_t repeat = 0; repeat < mode.batch; ++repeat)
    steps.insert(steps.end(), commands.steps().begin(), commands.steps().end());

  std::vector<Submission> submissions;
  for (const std::vector<Step>& part : cut_into_submissions(steps, predicted_)) {
    Submission& submission = submissions.emplace_back();
    submission.recording = target_.device->record(part, bindings(), mode.wait, mode.timestamps);
    for (const Step& step : part)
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

Sample DeviceJob::run_with_copies(std::span<const Submission> submissions) {
  const auto start = std::chrono::steady_clock::now();
  buffers_.copy_in();
  run(submissions, false);
  buffers_.copy_out();
  return {.host_ns = Nanoseconds(std::chrono::steady_clock::now() - start).count()};
}

gpu::CounterReadings DeviceJob::read_counters(std::span<const std::uint32_t> counters) {
  return target_.device->read_counters(
      counters, cut_into_submissions(workload_->commands.steps(), predicted_), bindings(),
      [this] { restore(); });
}

}  // namespace vkbench::harness
