#include "probes/offload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "vkbench/units.hpp"

namespace vkbench::probes {
namespace {

struct Band {
  double from;
  const char* name;
  const char* meaning;
};

constexpr std::array bands{
    Band{1.0, "GREEN", "the GPU wins alone"}, Band{0.5, "YELLOW", "worth running beside the CPU"},
    Band{0.1, "ORANGE", "a material loss"}, Band{0.0, "RED", "a mismatch of structure"}};

const Band& band_of(double r) {
  return *std::ranges::find_if(bands, [r](const Band& band) { return r >= band.from; });
}

/// Both do the same job, so this is also the ratio of their throughputs.
double speed_ratio(const Result& gpu, const Result& cpu) {
  return cpu.time->end_to_end_ns() / gpu.time->end_to_end_ns();
}

std::uint64_t threads_of(const Result& cpu) { return *find_param<std::uint64_t>(cpu, "threads"); }

void keep_faster(const Result*& best, const Result& result) {
  if (best == nullptr || result.time->end_to_end_ns() < best->time->end_to_end_ns()) best = &result;
}

std::string name_baseline(const Result& cpu) {
  const auto* set = find_param<std::string>(cpu, "instruction_set");
  const std::uint64_t threads = threads_of(cpu);
  return fmt::format("{} ({}{})", cpu.variant, set != nullptr ? *set + ", " : "",
                     threads == 1 ? "one core" : fmt::format("{} threads", threads));
}

Verdict offload_verdict(const Race& race) {
  const Result& gpu = *race.gpu;
  const Result& cpu = *race.one_core;
  const double r = speed_ratio(gpu, cpu);
  const Band& band = band_of(r);
  Verdict verdict{
      .name = fmt::format("{}/{}/offload", gpu.probe, race.job.label()),
      .probe = gpu.probe,
      .text = fmt::format("{}: R = {}, {}: {}. From submit to completion {} takes {}, where {} "
                          "takes {}.",
                          race.job.label(), format_figure(r), band.name, band.meaning, gpu.variant,
                          format_duration(gpu.time->end_to_end_ns()), name_baseline(cpu),
                          format_duration(cpu.time->end_to_end_ns())),
      .values = {
          {"r", r}, {"band", std::string(band.name)}, {"gpu", gpu.name}, {"baseline", cpu.name}}};
  if (race.all_cores != nullptr) {
    const double all = speed_ratio(gpu, *race.all_cores);
    verdict.text += fmt::format(" Against all cores R = {}, by {}.", format_figure(all),
                                name_baseline(*race.all_cores));
    verdict.values.emplace_back("r_all_cores", all);
    verdict.values.emplace_back("baseline_all_cores", race.all_cores->name);
  }
  if (race.transfer != nullptr) {
    const double moved = speed_ratio(*race.transfer, cpu);
    verdict.text += fmt::format(" With upload and download R = {}, {}.", format_figure(moved),
                                band_of(moved).name);
    verdict.values.emplace_back("r_with_transfers", moved);
    verdict.values.emplace_back("band_with_transfers", std::string(band_of(moved).name));
  }
  return verdict;
}

/// One way of pairing a race's rows.
struct Pairing {
  const char* key;
  const char* phrase;
  const Result* Race::* gpu;
  const Result* Race::* cpu;
};

constexpr std::array pairings{
    Pairing{"one_core", "against one core", &Race::gpu, &Race::one_core},
    Pairing{"all_cores", "against all cores", &Race::gpu, &Race::all_cores},
    Pairing{"with_transfers", "with upload and download, against one core", &Race::transfer,
            &Race::one_core}};

/// `sweep` is in order of size. A win counts only if the GPU also wins at every larger size.
void add_crossover(Verdict& verdict, std::vector<Race> sweep, const Pairing& pairing) {
  std::erase_if(sweep, [&](const Race& race) {
    return race.*pairing.gpu == nullptr || race.*pairing.cpu == nullptr;
  });
  if (sweep.size() < 2) return;
  const auto wins = [&](const Race& race) {
    return speed_ratio(*(race.*pairing.gpu), *(race.*pairing.cpu)) >= 1;
  };
  const auto first = std::find_if_not(sweep.rbegin(), sweep.rend(), wins).base();
  verdict.text += fmt::format("{} {}, ", verdict.values.empty() ? "" : ";", pairing.phrase);
  verdict.values.emplace_back(fmt::format("{}_wins", pairing.key), first != sweep.end());
  if (first == sweep.end()) {
    verdict.text += fmt::format("not even at {}", sweep.back().job.size);
    return;
  }
  verdict.text += fmt::format("from {}{}", first->job.size,
                              first == sweep.begin() ? ", the smallest tried" : " up");
  verdict.values.emplace_back(fmt::format("{}_from", pairing.key), first->job.size);
  verdict.values.emplace_back(fmt::format("{}_from_items", pairing.key), first->job.items);
}

}  // namespace

std::vector<Race> find_races(
    std::span<const Result> results,
    const std::function<std::optional<OffloadJob>(const Result&)>& job_of) {
  std::vector<Race> races;
  for (const Result& result : results) {
    const std::optional<OffloadJob> job = job_of(result);
    if (!job || !result.time || result.time->end_to_end_ns() <= 0) continue;
    auto race = std::ranges::find(races, *job, &Race::job);
    if (race == races.end()) race = races.insert(race, {*job});
    if (result.on == Processor::gpu)
      keep_faster(result.variant == transfer_variant ? race->transfer : race->gpu, result);
    else if (threads_of(result) == 1)
      keep_faster(race->one_core, result);
    if (result.variant == "threads") keep_faster(race->all_cores, result);
  }
  std::erase_if(races, [](const Race& race) { return race.gpu == nullptr; });
  // With every core to choose from, a program would still use one if that were faster.
  for (Race& race : races)
    if (race.all_cores != nullptr && race.one_core != nullptr)
      keep_faster(race.all_cores, *race.one_core);
  return races;
}

std::vector<Verdict> offload_verdicts(std::span<const Race> races) {
  std::vector<Verdict> verdicts;
  for (const Race& race : races)
    if (race.one_core != nullptr) verdicts.push_back(offload_verdict(race));
  return verdicts;
}

std::vector<Verdict> crossover_verdicts(std::vector<Race> races) {
  std::ranges::sort(races, {}, [](const Race& race) { return race.job.items; });
  std::map<std::string, std::vector<Race>> sweeps;
  for (const Race& race : races) sweeps[race.job.series].push_back(race);

  std::vector<Verdict> verdicts;
  for (const auto& [series, sweep] : sweeps) {
    const std::string& probe = sweep.front().gpu->probe;
    Verdict verdict{
        .name = fmt::format("{}/{}crossover", probe, series.empty() ? "" : series + '/'),
        .probe = probe,
        .text = fmt::format("Where the GPU wins{}:", series.empty() ? "" : " on " + series),
        .values = {}};
    for (const Pairing& pairing : pairings) add_crossover(verdict, sweep, pairing);
    verdict.text += '.';
    if (!verdict.values.empty()) verdicts.push_back(std::move(verdict));
  }
  return verdicts;
}

}  // namespace vkbench::probes
