#include <fmt/format.h>

#include "analysis/offload/offload.hpp"
#include "report/verdicts/verdicts.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

using analysis::band_of;
using analysis::SpeedRatio;

std::string name_baseline(const findings::Side& cpu) {
  return fmt::format("{} ({}{}{})", cpu.variant, cpu.instruction_set,
                     cpu.instruction_set.empty() ? "" : ", ",
                     cpu.threads == 1 ? "one core" : fmt::format("{} threads", cpu.threads));
}

const char* outcome_of(const SpeedRatio& r) {
  return r.wins() ? "wins" : r.loses() ? "loses" : "is within the noise";
}

void add_ratio(Params& values, const std::string& key, const SpeedRatio& r) {
  values.insert(values.end(), {{key, r.value}, {key + "_low", r.low}, {key + "_high", r.high}});
}

void add_transfers(Wording& words, const findings::Offload& offload) {
  const SpeedRatio& r = *offload.one_core.r_with_transfers;
  words.text +=
      fmt::format(" With upload and download it takes {}: against one core it {} (R = {}, {}, {})",
                  format_duration(*offload.ns_with_transfers), outcome_of(r),
                  format_figure(r.value), r.interval_text(), band_of(r.value).name);
  add_ratio(words.values, "r_with_transfers", r);
  words.values.emplace_back("band_with_transfers", std::string(band_of(r.value).name));
  if (offload.all_cores) {
    const SpeedRatio& all = *offload.all_cores->r_with_transfers;
    words.text += fmt::format(", {} against all cores it {}, at {}x their speed ({})",
                              all.wins() == r.wins() ? "and" : "but", outcome_of(all),
                              format_figure(all.value), all.interval_text());
    add_ratio(words.values, "r_all_cores_with_transfers", all);
  }
  words.text += '.';
}

void add_crossover(Wording& words, const findings::Crossover::Point& point) {
  const std::string key = point.all_cores
                              ? (point.with_transfers ? "all_cores_with_transfers" : "all_cores")
                              : (point.with_transfers ? "with_transfers" : "one_core");
  words.text += fmt::format("{} {}against {}, ", words.values.empty() ? "" : ";",
                            point.with_transfers ? "with upload and download, " : "",
                            point.all_cores ? "all cores" : "one core");
  words.values.emplace_back(key + "_wins", point.wins);
  if (point.wins) {
    words.text += "from " + point.job.size + (point.is_smallest ? ", the smallest tried" : " up");
    words.values.insert(words.values.end(),
                        {{key + "_from", point.job.size}, {key + "_from_items", point.job.items}});
  } else {
    words.text += (point.close_from.empty() ? "not even at " : "not clearly at ") + point.job.size;
  }
  if (!point.close_from.empty()) words.text += " (within the noise from " + point.close_from + ')';
}

}  // namespace

Wording words_for(const SpeedRatio& r) {
  const analysis::Band& band = band_of(r.value);
  Wording words{
      fmt::format("{}. Its speed as a multiple of that core's is R = {} ({}), {}",
                  r.is_clear() ? band.meaning : "the GPU is within the noise of one CPU core",
                  format_figure(r.value), r.interval_text(), band.name)};
  add_ratio(words.values, "r", r);
  words.values.insert(words.values.end(),
                      {{"clear", r.is_clear()}, {"band", std::string(band.name)}});
  return words;
}

Wording words_for(const findings::Offload& offload) {
  const findings::Side& cpu = offload.one_core.cpu;
  Wording words = words_for(offload.one_core.r);
  words.text =
      fmt::format("{}: {}: {} takes {} from submit to completion, and {} takes {}.", offload.job,
                  words.text, offload.gpu.variant, format_duration(offload.gpu.ns),
                  name_baseline(cpu), format_duration(cpu.ns));
  words.values.insert(words.values.end(), {{"gpu", offload.gpu.name}, {"baseline", cpu.name}});
  if (const std::optional<findings::Offload::Baseline>& all = offload.all_cores) {
    words.text += fmt::format(" Against all cores the GPU {}, at {}x ({}) the speed of {}.",
                              outcome_of(all->r), format_figure(all->r.value),
                              all->r.interval_text(), name_baseline(all->cpu));
    add_ratio(words.values, "r_all_cores", all->r);
    words.values.emplace_back("baseline_all_cores", all->cpu.name);
  }
  if (offload.ns_with_transfers) add_transfers(words, offload);
  return words;
}

Wording words_for(const findings::Crossover& crossover) {
  Wording words{fmt::format("Where the GPU wins{}:",
                            crossover.series.empty() ? "" : " on " + crossover.series)};
  for (const findings::Crossover::Point& point : crossover.points) add_crossover(words, point);
  words.text += '.';
  return words;
}

Wording words_for(const findings::Concurrent& rates) {
  const double total = rates.gpu + rates.cpu;
  return {
      fmt::format("{}: together, the GPU does {} and the CPU {}, in all {} M{}/s. That is {}x the "
                  "{} of the CPU alone.",
                  rates.label, format_figure(rates.gpu / 1e6), format_figure(rates.cpu / 1e6),
                  format_figure(total / 1e6), rates.item, format_figure(total / rates.cpu_alone),
                  format_figure(rates.cpu_alone / 1e6)),
      {{"gpu_items_per_s", rates.gpu},
       {"cpu_items_per_s", rates.cpu},
       {"total_items_per_s", total},
       {"cpu_alone_items_per_s", rates.cpu_alone},
       {"gain", total / rates.cpu_alone},
       {"baseline", rates.baseline}}};
}

}  // namespace vkbench::report
