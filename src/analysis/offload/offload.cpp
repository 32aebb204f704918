#include "analysis/offload/offload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <numeric>

#include "base/group_by.hpp"
#include "results/axes.hpp"
#include "results/device_text.hpp"
#include "results/params.hpp"
#include "vkbench/units.hpp"

namespace vkbench::analysis {
namespace {

constexpr std::array bands{
    Band{1.0, "GREEN", "the GPU beats one CPU core"},
    Band{0.5, "YELLOW", "the GPU is slower than one CPU core, but may help beside it"},
    Band{0.1, "ORANGE", "the GPU is much slower than one CPU core"},
    Band{0.0, "RED", "the GPU is over ten times slower than one CPU core"}};

std::string name_baseline(const Result& cpu) {
  std::string set = text_param(cpu.params, instruction_set_param);
  if (!set.empty()) set += ", ";
  const std::uint64_t threads = threads_of(cpu);
  return fmt::format("{} ({}{})", cpu.variant, set,
                     threads == 1 ? "one core" : fmt::format("{} threads", threads));
}

const char* outcome_of(const SpeedRatio& r) {
  return r.wins() ? "wins" : r.loses() ? "loses" : "is within the noise";
}

void add_ratio(Params& values, const std::string& key, const SpeedRatio& r) {
  values.insert(values.end(), {{key, r.value}, {key + "_low", r.low}, {key + "_high", r.high}});
}

void add_transfers(Verdict& verdict, const FastestRows& fastest) {
  const SpeedRatio r = speed_ratio(*fastest.transfer, *fastest.one_core);
  verdict.text +=
      fmt::format(" With upload and download it takes {}: against one core it {} (R = {}, {}, {})",
                  format_duration(fastest.transfer->time->end_to_end_ns()), outcome_of(r),
                  format_figure(r.value), r.interval_text(), band_of(r.value).name);
  add_ratio(verdict.values, "r_with_transfers", r);
  verdict.values.emplace_back("band_with_transfers", std::string(band_of(r.value).name));
  if (fastest.all_cores != nullptr) {
    const SpeedRatio all = speed_ratio(*fastest.transfer, *fastest.all_cores);
    verdict.text += fmt::format(", {} against all cores it {}, at {}x their speed ({})",
                                all.wins() == r.wins() ? "and" : "but", outcome_of(all),
                                format_figure(all.value), all.interval_text());
    add_ratio(verdict.values, "r_all_cores_with_transfers", all);
  }
  verdict.text += '.';
}

Verdict offload_verdict(const FastestRows& fastest) {
  const Result& gpu = *fastest.gpu;
  const Result& cpu = *fastest.one_core;
  const SpeedRatio r = speed_ratio(gpu, cpu);
  Verdict verdict{
      .name = fmt::format("{}/{}/offload", gpu.probe, fastest.job.label()),
      .probe = gpu.probe,
      .text = fmt::format("{}: {}: {} takes {} from submit to completion, and {} takes {}.",
                          fastest.job.label(), r_text(r), gpu.variant,
                          format_duration(gpu.time->end_to_end_ns()), name_baseline(cpu),
                          format_duration(cpu.time->end_to_end_ns())),
      .values = r_values(r),
      .baseline = cpu.name};
  verdict.values.insert(verdict.values.end(), {{"gpu", gpu.name}, {"baseline", cpu.name}});
  if (fastest.all_cores != nullptr) {
    const SpeedRatio all = speed_ratio(gpu, *fastest.all_cores);
    verdict.text += fmt::format(" Against all cores the GPU {}, at {}x ({}) the speed of {}.",
                                outcome_of(all), format_figure(all.value), all.interval_text(),
                                name_baseline(*fastest.all_cores));
    add_ratio(verdict.values, "r_all_cores", all);
    verdict.values.emplace_back("baseline_all_cores", fastest.all_cores->name);
  }
  if (fastest.transfer != nullptr) add_transfers(verdict, fastest);
  return verdict;
}

/// One way of pairing a fastest's results.
struct Matchup {
  const char* key;
  const char* phrase;
  const Result* FastestRows::* gpu;
  const Result* FastestRows::* cpu;
};

constexpr std::array matchups{
    Matchup{"one_core", "against one core", &FastestRows::gpu, &FastestRows::one_core},
    Matchup{"all_cores", "against all cores", &FastestRows::gpu, &FastestRows::all_cores},
    Matchup{"with_transfers", "with upload and download, against one core", &FastestRows::transfer,
            &FastestRows::one_core},
    Matchup{"all_cores_with_transfers", "with upload and download, against all cores",
            &FastestRows::transfer, &FastestRows::all_cores}};

/// `sweep` is in order of size. A win counts only if it is clear, and so at every larger size.
void add_crossover(Verdict& verdict, std::vector<FastestRows> sweep, const Matchup& matchup) {
  std::erase_if(sweep, [&](const FastestRows& fastest) {
    return fastest.*matchup.gpu == nullptr || fastest.*matchup.cpu == nullptr;
  });
  if (sweep.size() < 2) return;
  const auto ratio = [&](const FastestRows& fastest) {
    return speed_ratio(*(fastest.*matchup.gpu), *(fastest.*matchup.cpu));
  };
  const auto first = std::find_if(sweep.rbegin(), sweep.rend(), [&](auto& fastest) {
                       return !ratio(fastest).wins();
                     }).base();
  const auto first_close = std::find_if(sweep.rbegin(), sweep.rend(), [&](auto& fastest) {
                             return ratio(fastest).loses();
                           }).base();
  const std::string close =
      first_close == first ? "" : fmt::format(" (within the noise from {})", first_close->job.size);
  verdict.text += fmt::format("{} {}, ", verdict.values.empty() ? "" : ";", matchup.phrase);
  verdict.values.emplace_back(fmt::format("{}_wins", matchup.key), first != sweep.end());
  if (first == sweep.end()) {
    verdict.text += fmt::format("{} at {}{}", close.empty() ? "not even" : "not clearly",
                                sweep.back().job.size, close);
    return;
  }
  verdict.text += fmt::format("from {}{}{}", first->job.size,
                              first == sweep.begin() ? ", the smallest tried" : " up", close);
  verdict.values.emplace_back(fmt::format("{}_from", matchup.key), first->job.size);
  verdict.values.emplace_back(fmt::format("{}_from_items", matchup.key), first->job.items);
}

/// From the mean. A median would leave out the runs that the other side held up.
double sustained_items_per_s(const Result& result) {
  const std::vector<double>& samples = result.time->samples_ns;
  return 1e9 * static_cast<double>(job_of(result).items * samples.size()) /
         std::reduce(samples.begin(), samples.end());
}

Verdict concurrent_verdict(const Result& gpu, const Result& cpu, const Result& alone) {
  const double gpu_rate = sustained_items_per_s(gpu);
  const double cpu_rate = sustained_items_per_s(cpu);
  const double alone_rate = sustained_items_per_s(alone);
  const double total = gpu_rate + cpu_rate;
  return {.name = fmt::format("{}/{}", gpu.probe, gpu.label),
          .probe = gpu.probe,
          .text = fmt::format(
              "{}: together, the GPU does {} and the CPU {}, in all {} M{}/s. That is {}x the "
              "{} of the CPU alone.",
              gpu.label, format_figure(gpu_rate / 1e6), format_figure(cpu_rate / 1e6),
              format_figure(total / 1e6), gpu.throughput ? gpu.throughput->item : "item",
              format_figure(total / alone_rate), format_figure(alone_rate / 1e6)),
          .values = {{"gpu_items_per_s", gpu_rate},
                     {"cpu_items_per_s", cpu_rate},
                     {"total_items_per_s", total},
                     {"cpu_alone_items_per_s", alone_rate},
                     {"gain", total / alone_rate},
                     {"baseline", alone.name}},
          .baseline = alone.name};
}

}  // namespace

const Band& band_of(double r) {
  return *std::ranges::find_if(bands, [r](const Band& band) { return r >= band.from; });
}

std::string r_text(const SpeedRatio& r) {
  const Band& band = band_of(r.value);
  return fmt::format("{}. Its speed as a multiple of that core's is R = {} ({}), {}",
                     r.is_clear() ? band.meaning : "the GPU is within the noise of one CPU core",
                     format_figure(r.value), r.interval_text(), band.name);
}

Params r_values(const SpeedRatio& r) {
  Params values;
  add_ratio(values, "r", r);
  values.insert(values.end(),
                {{"clear", r.is_clear()}, {"band", std::string(band_of(r.value).name)}});
  return values;
}

std::vector<Verdict> offload_verdicts(std::span<const Result> results) {
  std::vector<Verdict> verdicts;
  for (const FastestRows& fastest : fastest_by_job(results))
    if (fastest.one_core != nullptr) verdicts.push_back(offload_verdict(fastest));
  return verdicts;
}

void reword_offload_verdicts(Run& run) {
  for (const std::span<const Result> of_probe : results_by_probe(run.results))
    for (const Verdict& fresh : offload_verdicts(of_probe))
      for (Verdict& saved : run.verdicts)
        if (saved.name == fresh.name && saved.baseline == fresh.baseline &&
            !saved.text.starts_with(fresh.text))
          saved.text = fresh.text + software_caveat(run.device);
}

std::vector<Verdict> crossover_verdicts(std::span<const Result> results) {
  std::vector<FastestRows> jobs = fastest_by_job(results);
  std::ranges::sort(jobs, {}, [](const FastestRows& fastest) { return fastest.job.items; });
  std::map<std::string, std::vector<FastestRows>> sweeps;
  for (const FastestRows& fastest : jobs) sweeps[fastest.job.series].push_back(fastest);

  std::vector<Verdict> verdicts;
  for (const auto& [series, sweep] : sweeps) {
    const std::string& probe = sweep.front().gpu->probe;
    Verdict verdict{
        .name = fmt::format("{}/{}crossover", probe, series.empty() ? "" : series + '/'),
        .probe = probe,
        .text = fmt::format("Where the GPU wins{}:", series.empty() ? "" : " on " + series),
        .values = {}};
    for (const Matchup& matchup : matchups) add_crossover(verdict, sweep, matchup);
    verdict.text += '.';
    if (!verdict.values.empty()) verdicts.push_back(std::move(verdict));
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

}  // namespace vkbench::analysis
