#include "profile/aggregator.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/group_by.hpp"
#include "base/names.hpp"
#include "report/text.hpp"
#include "vulkan/description.hpp"

namespace vkbench::profile {
namespace {

constexpr std::size_t most_rows = 4096;

OtherWork::Kind kind_of_work(Work work) {
  using enum OtherWork::Kind;
  return work == Work::copy ? copies : work == Work::drawing ? drawing : other;
}

}  // namespace

void Aggregator::add(const DeviceFacts& facts) {
  DeviceInfo info = vulkan::describe_device(facts.properties, facts.memory);
  if (facts.driver) vulkan::describe_driver(*facts.driver, info);
  info.subgroup_size = facts.subgroup_size;
  info.timestamp_bits = facts.timestamp_bits;
  const ClockMap clock(info.timestamp_period_ns);
  devices_.try_emplace(facts.id, Device{std::move(info), clock,
                                        Timeline(std::bind_front(&Aggregator::charge, this))});
}

void Aggregator::add(const KernelFacts& facts) {
  if (kernels_.size() < most_rows) kernels_.try_emplace(facts.id, facts);
}

const KernelIdentity* Aggregator::kernel(Hash id) const {
  const auto known = kernels_.find(id);
  return known != kernels_.end() ? &known->second : nullptr;
}

std::uint32_t Aggregator::row_for(const Execution& execution, const Span& span) {
  RowKey key{span.work};
  if (const KernelIdentity* known = kernel(span.kernel))
    key = {span.work, execution.device, span.kernel, span.grid,
           known->telling_part(execution.labels.at(span.label))};
  if (const auto found = row_numbers_.find(key); found != row_numbers_.end()) return found->second;
  if (key.kernel != 0 &&
      (rows_.size() >= most_rows || ++rows_of_kernel_[key.kernel] > most_rows_of_a_kernel))
    key = {span.work, execution.device, span.kernel};
  const auto [place, is_new] = row_numbers_.try_emplace(key, rows_.size());
  if (is_new) rows_.emplace_back();
  return place->second;
}

void Aggregator::charge(const Timeline::Interval& interval, double share) {
  const auto in_steps = [&](std::int64_t ns) {
    return static_cast<double>(ns - *origin_ns_) / step_ns_;
  };
  end_ns_ = std::max(end_ns_, interval.end);
  for (; in_steps(interval.end) > Tally::steps; step_ns_ *= 2)
    for (Row& row : rows_) row.tally.double_step();
  rows_[interval.row].tally.charge(in_steps(interval.start), in_steps(interval.end), share,
                                   step_ns_);
}

Trace::Slice Aggregator::slice_of(const Execution& execution, const Span& span) const {
  const std::string& label = execution.labels.at(span.label);
  if (span.work != Work::kernel) {
    const char* kind = span.work == Work::overhead ? "vkbench" : name_of(kind_of_work(span.work));
    return {0, 0, kind, kind, label};
  }
  const KernelIdentity* known = kernel(span.kernel);
  return {0,        0,
          "kernel", known != nullptr ? known->name_under(label) : "others",
          label,    grid_text(span.grid)};
}

void Aggregator::add(const Execution& execution) {
  if (execution.spans.empty() || !devices_.contains(execution.device)) return;
  Device& device = devices_.at(execution.device);
  std::vector<std::uint64_t> ticks;
  std::ranges::transform(execution.spans, std::back_inserter(ticks), &Span::end_ticks);
  const std::vector<std::int64_t> times = device.clock.place(
      ticks, execution.timestamp_bits, {execution.submitted_ns, execution.seen_ns});
  if (origin_ns_ && execution.stall_ns > 0)
    device.timeline.add({std::max(times.front() - execution.stall_ns, *origin_ns_), times.front(),
                         Timeline::overhead});
  origin_ns_ = origin_ns_.value_or(times.front());

  for (std::size_t first = 1, last = 1; last < times.size(); ++last) {
    if (execution.spans[last].is_untimed) continue;
    const Timeline::Interval whole{times[first - 1], times[last], Timeline::overhead};
    if (first == last)
      add_timed(device, execution, execution.spans[last], whole);
    else
      add_untimed(device, execution, std::span(execution.spans).subspan(first, last + 1 - first),
                  whole);
    first = last + 1;
  }
}

void Aggregator::add_timed(Device& device, const Execution& execution, const Span& span,
                           Timeline::Interval interval) {
  if (span.work == Work::waiting) return;
  if (span.work != Work::overhead) {
    Row& row = rows_[interval.row = row_for(execution, span)];
    row.tally.add_call(static_cast<double>(interval.end - interval.start));
    if (span.capture != 0) row.captures.push_back(span.capture);
  }
  device.timeline.add(interval);
  if (trace_ == nullptr) return;
  Trace::Slice slice = slice_of(execution, span);
  std::tie(slice.start_ns, slice.end_ns) = std::tie(interval.start, interval.end);
  trace_->add({execution.process, execution.queue, device.info.name}, slice);
}

void Aggregator::add_untimed(Device& device, const Execution& execution,
                             std::span<const Span> spans, Timeline::Interval whole) {
  std::vector<std::uint32_t> rows;
  std::vector<double> usual_ns;
  for (const Span& span : spans)
    usual_ns.push_back(rows_[rows.emplace_back(row_for(execution, span))].tally.mean_ns());
  const std::vector<double> parts_ns =
      divide_time(static_cast<double>(whole.end - whole.start), std::move(usual_ns));
  double used_ns = 0;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const std::int64_t start = whole.start + std::llround(used_ns);
    used_ns += parts_ns[index];
    rows_[rows[index]].tally.add_untimed_call(parts_ns[index]);
    device.timeline.add({start, whole.start + std::llround(used_ns), rows[index]});
  }
}

std::size_t Aggregator::steps_used() const {
  const double steps = std::ceil(static_cast<double>(end_ns_ - origin_ns_.value_or(0)) / step_ns_);
  return static_cast<std::size_t>(std::clamp<double>(steps, 1, Tally::steps));
}

void Aggregator::finish_devices(Run& run) {
  std::vector<Device*> by_use;
  for (auto& [id, device] : devices_) by_use.emplace_back(&device)->timeline.finish();
  std::ranges::stable_sort(by_use, std::greater(),
                           [](const Device* device) { return device->timeline.busy_ns(); });
  ProfiledProgram& program = *run.program;
  program.step_ns = step_ns_;
  for (Device* device : by_use) {
    if (device == by_use.front())
      run.device = device->info;
    else if (device->timeline.busy_ns() > 0)
      run.warnings.push_back(
          fmt::format("the rows with device={} ran on {}", program.devices, device->info.name));
    else
      break;
    device->rank = program.devices++;
    program.busy_ns += device->timeline.busy_ns();
    program.waiting_ns += device->timeline.waiting_ns();
    program.overhead_ns += device->timeline.overhead_ns();
  }
}

Result Aggregator::result_of(const RowKey& key, const Tally& tally,
                             const ProfiledProgram& program) const {
  Result result;
  result.probe = "profile";
  result.status = Status::unverified;
  result.time = tally.time();
  result.profile = tally.profile(steps_used());
  result.note = fmt::format("{:.1f}% of the GPU's time, in {}",
                            100 * tally.total_ns() / std::max(program.busy_ns, 1.0),
                            report::counted(result.profile->calls, "call"));
  result.reason = "nothing checked its answer; it took " + result.note;
  if (const KernelIdentity* known = kernel(key.kernel)) {
    result.shader_hash = static_cast<std::uint32_t>(known->code ^ known->code >> 32);
    result.params = known->settings;
  }
  if (key.grid) result.params.emplace_back("grid", grid_text(*key.grid));
  return result;
}

std::vector<RowSource> Aggregator::finish(Run& run) {
  finish_devices(run);
  std::vector<RowIdentity> identities;
  std::vector<RowSource> sources;
  std::vector<Result> results;
  for (const auto& [key, number] : row_numbers_) {
    const Row* row = &rows_[number];
    if (key.work != Work::kernel) {
      run.program->other_work.push_back({kind_of_work(key.work),
                                         row->tally.time().summary.median_ns,
                                         row->tally.profile(steps_used())});
      continue;
    }
    const Device* device = key.device != 0 ? &devices_.at(key.device) : nullptr;
    results.push_back(result_of(key, row->tally, *run.program));
    identities.push_back(
        {kernel(key.kernel), key.label, key.grid, device != nullptr ? device->rank : 0});
    sources.push_back(
        {key.kernel, key.grid, device != nullptr ? device->info.name : "", row->captures});
  }
  // The names come before the ranking, so that they do not depend on the times.
  name_results(identities, results);
  std::vector<const Result*> order = addresses_of(results);
  std::ranges::stable_sort(order, std::greater(),
                           [](const Result* result) { return result->profile->total_ns; });
  std::vector<RowSource> ordered;
  for (const Result* result : order) {
    run.results.push_back(*result);
    ordered.push_back(sources[result - results.data()]);
  }
  return ordered;
}

}  // namespace vkbench::profile
