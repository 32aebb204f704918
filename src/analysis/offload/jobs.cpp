#include "analysis/offload/jobs.hpp"

#include <algorithm>

#include "results/axes.hpp"

namespace vkbench::analysis {
namespace {

using Kind = CaseAxis::Kind;

void keep_faster(const Result*& best, const Result& result) {
  if (best == nullptr || result.time->end_to_end_ns() < best->time->end_to_end_ns()) best = &result;
}

}  // namespace

OffloadJob job_of(const Result& result) {
  return {axes_text(axes_of_kind(result.axes, Kind::size)),
          axes_text(axes_of_kind(result.axes, Kind::input)),
          static_cast<std::uint64_t>(axis_number(result.axes, Kind::size))};
}

std::uint64_t threads_of(const Result& result) {
  return static_cast<std::uint64_t>(std::max(axis_number(result.axes, Kind::threads), 1.0));
}

SpeedRatio speed_ratio(const Result& gpu, const Result& cpu) {
  const double ratio = cpu.time->end_to_end_ns() / gpu.time->end_to_end_ns();
  // A round trip is on the host's clock. Only a software device has the streaming canary.
  const std::vector<Reading> on_gpu =
      readings_of(gpu, gpu.time->canary == Canary::stream ? Noise::host_cores : Noise::host_clock);
  const std::vector<Reading> on_cpu = readings_of(cpu, Noise::host_cores);
  if (on_gpu.empty() || on_cpu.empty()) return {{ratio, ratio, ratio}};
  const double margin = margin_across_processors(on_gpu, on_cpu, risk_in_all);
  return {{ratio, ratio / margin, ratio * margin}};
}

std::vector<FastestRows> fastest_by_job(std::span<const Result> results) {
  std::vector<FastestRows> jobs;
  for (const Result& result : results) {
    if (is_contended(result) || !result.time || result.time->end_to_end_ns() < shortest_ns)
      continue;
    const OffloadJob job = job_of(result);
    auto fastest = std::ranges::find(jobs, job, &FastestRows::job);
    if (fastest == jobs.end()) fastest = jobs.insert(fastest, {job});
    if (result.on == Processor::gpu)
      keep_faster(result.role == CaseRole::transfer ? fastest->transfer : fastest->gpu, result);
    else if (threads_of(result) == 1)
      keep_faster(fastest->one_core, result);
    if (result.role == CaseRole::threaded_baseline) keep_faster(fastest->all_cores, result);
  }
  std::erase_if(jobs, [](const FastestRows& fastest) { return fastest.gpu == nullptr; });
  // With every core to choose from, a program would still use one if that were faster.
  for (FastestRows& fastest : jobs)
    if (fastest.all_cores != nullptr && fastest.one_core != nullptr)
      keep_faster(fastest.all_cores, *fastest.one_core);
  return jobs;
}

}  // namespace vkbench::analysis
