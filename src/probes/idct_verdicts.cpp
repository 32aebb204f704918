#include "probes/idct_verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "probes/offload.hpp"
#include "vkbench/units.hpp"

namespace vkbench::probes {
namespace {

OffloadJob frame_job(const Result& result) {
  const std::uint64_t width = *find_param<std::uint64_t>(result, "width");
  const std::uint64_t height = *find_param<std::uint64_t>(result, "height");
  return {fmt::format("{}x{}", width, height), *find_param<std::string>(result, "pattern"),
          width * height / 64};
}

bool is_concurrent(const Result& result) {
  return find_param<bool>(result, "concurrent") != nullptr;
}

/// From the mean. A median would leave out the frames that the other side held up.
double sustained_blocks_per_s(const Result& result) {
  const std::vector<double>& samples = result.time->samples_ns;
  return 1e9 * static_cast<double>(frame_job(result).items * samples.size()) /
         std::reduce(samples.begin(), samples.end());
}

Verdict concurrent_verdict(const Result& gpu, const Result& cpu, const Result& alone) {
  const double gpu_rate = sustained_blocks_per_s(gpu);
  const double cpu_rate = sustained_blocks_per_s(cpu);
  const double alone_rate = sustained_blocks_per_s(alone);
  const double total = gpu_rate + cpu_rate;
  return {.name = fmt::format("{}/{}", gpu.probe, gpu.label),
          .probe = gpu.probe,
          .text = fmt::format(
              "{}: together, the GPU does {} and the CPU {}, in all {} Mblock/s. That is {}x the "
              "{} of the CPU alone.",
              gpu.label, format_figure(gpu_rate / 1e6), format_figure(cpu_rate / 1e6),
              format_figure(total / 1e6), format_figure(total / alone_rate),
              format_figure(alone_rate / 1e6)),
          .values = {{"gpu_items_per_s", gpu_rate},
                     {"cpu_items_per_s", cpu_rate},
                     {"total_items_per_s", total},
                     {"cpu_alone_items_per_s", alone_rate},
                     {"gain", total / alone_rate},
                     {"baseline", alone.name}}};
}

void add_concurrent_verdicts(std::vector<Verdict>& verdicts, std::span<const Result> results) {
  for (const Result& gpu : results) {
    if (!is_concurrent(gpu) || gpu.on != Processor::gpu || !gpu.time) continue;
    const auto cpu_row = [&](bool concurrent) {
      return std::ranges::find_if(results, [&](const Result& row) {
        return row.variant == "threads" && row.time && is_concurrent(row) == concurrent &&
               frame_job(row) == frame_job(gpu) &&
               *find_param<std::uint64_t>(row, "threads") ==
                   *find_param<std::uint64_t>(gpu, "threads");
      });
    };
    const auto beside = cpu_row(true);
    const auto alone = cpu_row(false);
    if (beside != results.end() && alone != results.end())
      verdicts.push_back(concurrent_verdict(gpu, *beside, *alone));
  }
}

}  // namespace

std::vector<Verdict> idct_verdicts(std::span<const Result> results) {
  const std::vector<Race> races = find_races(results, [](const Result& result) {
    return is_concurrent(result) ? std::nullopt : std::optional(frame_job(result));
  });
  std::vector<Verdict> verdicts = offload_verdicts(races);
  add_concurrent_verdicts(verdicts, results);
  std::ranges::move(crossover_verdicts(races), std::back_inserter(verdicts));
  return verdicts;
}

}  // namespace vkbench::probes
