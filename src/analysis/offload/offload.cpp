#include "analysis/offload/offload.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <numeric>

#include "analysis/findings.hpp"
#include "results/axes.hpp"

namespace vkbench::analysis {
namespace {

findings::Side side_of(const Result& row) {
  return {row.name, row.variant, text_param(row.params, instruction_set_param), threads_of(row),
          row.time->end_to_end_ns()};
}

Verdict offload_verdict(const FastestRows& fastest) {
  const auto against = [&](const Result& cpu) {
    findings::Offload::Baseline baseline{side_of(cpu), speed_ratio(*fastest.gpu, cpu)};
    if (fastest.transfer != nullptr)
      baseline.r_with_transfers = speed_ratio(*fastest.transfer, cpu);
    return baseline;
  };
  findings::Offload offload{fastest.job.label(), side_of(*fastest.gpu), against(*fastest.one_core)};
  if (fastest.all_cores != nullptr) offload.all_cores = against(*fastest.all_cores);
  if (fastest.transfer != nullptr)
    offload.ns_with_transfers = fastest.transfer->time->end_to_end_ns();
  return verdict_of(fastest.gpu->probe, offload.job + "/offload", {offload},
                    fastest.one_core->name);
}

/// `sweep` is in order of size. A win counts only if it is clear, and so at every larger size.
void add_point(findings::Crossover& crossover, std::vector<FastestRows> sweep, bool all_cores,
               bool with_transfers) {
  const auto gpu = with_transfers ? &FastestRows::transfer : &FastestRows::gpu;
  const auto cpu = all_cores ? &FastestRows::all_cores : &FastestRows::one_core;
  std::erase_if(
      sweep, [&](const FastestRows& rows) { return rows.*gpu == nullptr || rows.*cpu == nullptr; });
  if (sweep.size() < 2) return;
  const auto wins = [&](auto& rows) { return speed_ratio(*(rows.*gpu), *(rows.*cpu)).wins(); };
  const auto loses = [&](auto& rows) { return speed_ratio(*(rows.*gpu), *(rows.*cpu)).loses(); };
  const auto first = std::find_if_not(sweep.rbegin(), sweep.rend(), wins).base();
  const auto first_close = std::find_if(sweep.rbegin(), sweep.rend(), loses).base();
  crossover.points.push_back({all_cores, with_transfers, first != sweep.end(),
                              first != sweep.end() ? first->job : sweep.back().job,
                              first == sweep.begin(),
                              first_close != first ? first_close->job.size : ""});
}

/// The rate comes from the mean. A median would leave out runs that the other processor held up.
double sustained_items_per_s(const Result& result) {
  const std::vector<double>& samples = result.time->samples_ns;
  const auto items = static_cast<double>(job_of(result).items);
  if (samples.empty()) return 1e9 * items / result.time->summary.median_ns;
  return 1e9 * items * static_cast<double>(samples.size()) /
         std::reduce(samples.begin(), samples.end());
}

Verdict concurrent_verdict(const Result& gpu, const Result& cpu, const Result& alone) {
  const findings::Concurrent rates{gpu.label,
                                   gpu.throughput ? gpu.throughput->item : "item",
                                   alone.name,
                                   sustained_items_per_s(gpu),
                                   sustained_items_per_s(cpu),
                                   sustained_items_per_s(alone)};
  return verdict_of(gpu.probe, gpu.label, {rates}, alone.name);
}

}  // namespace

const Band& band_of(double r) {
  return *std::ranges::find_if(bands, [r](const Band& band) { return r >= band.from; });
}

std::vector<Verdict> offload_verdicts(std::span<const Result> results) {
  std::vector<Verdict> verdicts;
  for (const FastestRows& fastest : fastest_by_job(results))
    if (fastest.one_core != nullptr) verdicts.push_back(offload_verdict(fastest));
  return verdicts;
}

std::vector<Verdict> crossover_verdicts(std::span<const Result> results) {
  std::vector<FastestRows> jobs = fastest_by_job(results);
  std::ranges::sort(jobs, {}, [](const FastestRows& fastest) { return fastest.job.items; });
  std::map<std::string, std::vector<FastestRows>> sweeps;
  for (const FastestRows& fastest : jobs) sweeps[fastest.job.series].push_back(fastest);

  std::vector<Verdict> verdicts;
  for (const auto& [series, sweep] : sweeps) {
    findings::Crossover crossover{series};
    for (const bool with_transfers : {false, true})
      for (const bool all_cores : {false, true})
        add_point(crossover, sweep, all_cores, with_transfers);
    if (!crossover.points.empty())
      verdicts.push_back(verdict_of(sweep.front().gpu->probe,
                                    (series.empty() ? "" : series + '/') + "crossover",
                                    {crossover}));
  }
  return verdicts;
}

std::vector<Verdict> offload_and_crossover_verdicts(std::span<const Result> results) {
  std::vector<Verdict> verdicts = offload_verdicts(results);
  std::ranges::move(crossover_verdicts(results), std::back_inserter(verdicts));
  return verdicts;
}

std::vector<Verdict> concurrent_verdicts(std::span<const Result> results) {
  std::vector<Verdict> verdicts;
  for (const Result& gpu : results) {
    if (!is_contended(gpu) || gpu.on != Processor::gpu || !gpu.time) continue;
    const auto threaded = [&](bool contended) {
      return std::ranges::find_if(results, [&](const Result& cpu) {
        return cpu.role == CaseRole::threaded_baseline && cpu.time &&
               is_contended(cpu) == contended && job_of(cpu) == job_of(gpu) &&
               threads_of(cpu) == threads_of(gpu);
      });
    };
    const auto beside = threaded(true);
    const auto alone = threaded(false);
    if (beside != results.end() && alone != results.end())
      verdicts.push_back(concurrent_verdict(gpu, *beside, *alone));
  }
  return verdicts;
}

std::optional<double> speedup_over_scalar(const Result& result, std::span<const Result> same_job,
                                          std::span<const Verdict> verdicts) {
  const auto scalar = std::ranges::find(same_job, CaseRole::scalar_baseline, &Result::role);
  if (scalar == same_job.end() || !scalar->time || result.role == CaseRole::scalar_baseline)
    return std::nullopt;
  const bool judged = std::ranges::any_of(verdicts, [&](const Verdict& verdict) {
    return verdict.probe == result.probe && !verdict.baseline.empty();
  });
  if (judged || !result.time || result.time->summary.median_ns <= 0) return std::nullopt;
  return scalar->time->summary.median_ns / result.time->summary.median_ns;
}

}  // namespace vkbench::analysis
