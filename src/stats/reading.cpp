#include "stats/reading.hpp"

#include <algorithm>
#include <cmath>

#include "base/group_by.hpp"
#include "base/names.hpp"
#include "stats/statistics.hpp"

namespace vkbench {
namespace {

constexpr std::size_t fewest_telling_rounds = 3;
constexpr double error_without_rounds = 0.1;

// Some processes are slower than others by a fixed amount, in every sample. On an H200, that is
// 224 ns in a span between timestamps, and 16 µs in waking from a fence.
constexpr double timestamp_jump_ns = 256;
constexpr double wake_up_jump_ns = 20'000;

/// The error is estimated from the rounds, since samples within a round are not independent.
double error_of_median(const std::vector<double>& logs) {
  if (logs.size() < fewest_telling_rounds) return error_without_rounds;
  const Summary summary = summarize(logs);
  return (summary.interval_high_ns - summary.interval_low_ns) / 4;
}

/// The host changes its speed for many rounds at a time, so more of them do not average that away.
double error_on_host_cores(std::vector<double> logs) {
  if (logs.size() < fewest_telling_rounds) return error_without_rounds;
  std::ranges::sort(logs);
  return (percentile(logs, 0.9) - percentile(logs, 0.1)) / 4;
}

double jump_ns_of(const Result& result, Noise noise) {
  const Time& time = *result.time;
  // A latency is one load out of very many in a span.
  if (noise == Noise::host_cores || result.role == CaseRole::latency) return 0;
  const bool slept = time.wait == fence_wait_name || time.wait == queue_idle_wait_name;
  const double span_ns = noise == Noise::gpu_clock ? timestamp_jump_ns
                         : slept                   ? wake_up_jump_ns
                                                   : 0;
  return span_ns / std::max(time.batch, 1U);
}

Reading reading_of(const Result& result, Noise noise, const std::vector<Round>& rounds,
                   bool alone) {
  std::vector<double> logs;
  std::vector<double> logs_over_canary;
  std::vector<double> canaries_ns;
  for (const Round& round : rounds) {
    logs.push_back(std::log(std::max(round.median_ns, shortest_ns)));
    if (std::min(round.canary_before_ns, round.canary_after_ns) < shortest_ns) continue;
    canaries_ns.push_back(std::sqrt(*round.canary_before_ns * *round.canary_after_ns));
    logs_over_canary.push_back(logs.back() - std::log(canaries_ns.back()));
  }
  const Time& time = *result.time;
  const double ns = alone ? time.summary.median_ns : std::exp(median(logs));
  Reading reading{
      .ns = ns,
      .time = {std::log(ns),
               noise == Noise::host_cores ? error_on_host_cores(logs) : error_of_median(logs)},
      .jump_ns = jump_ns_of(result, noise),
      .host_load = time.host_was_busy() ? std::min(time.host_load, 0.95) : 0,
      .rounds = static_cast<std::uint32_t>(std::max(rounds.size(), fewest_telling_rounds)),
      .noise = noise,
      .clock = time.clock};
  if (canaries_ns.empty()) return reading;
  reading.canary_ns = median(canaries_ns);
  if (time.canary == Canary::stream)
    reading.over_canary = {median(logs_over_canary), error_of_median(logs_over_canary)};
  return reading;
}

}  // namespace

std::vector<Round> kept_rounds(const Time& time) {
  std::vector<Round> rounds;
  std::ranges::copy_if(time.rounds, std::back_inserter(rounds), &Round::kept);
  if (!rounds.empty()) return rounds;
  if (time.samples_ns.empty()) return {{.median_ns = time.summary.median_ns, .count = 1}};

  const std::ptrdiff_t samples = std::ssize(time.samples_ns);
  const std::ptrdiff_t count = std::min<std::ptrdiff_t>(samples, 10);
  const auto edge = [&](std::ptrdiff_t at) {
    return time.samples_ns.begin() + at * samples / count;
  };
  for (std::ptrdiff_t index = 0; index < count; ++index)
    rounds.push_back({.median_ns = median({edge(index), edge(index + 1)}),
                      .count = static_cast<std::uint64_t>(edge(index + 1) - edge(index))});
  return rounds;
}

std::vector<Reading> readings_of(const Result& result, const DeviceInfo& device) {
  if (!result.time) return {};
  return readings_of(result, device.is_software() || result.on == Processor::cpu ? Noise::host_cores
                             : result.time->clock == Clock::host                 ? Noise::host_clock
                                                                 : Noise::gpu_clock);
}

std::vector<Reading> readings_of(const Result& result, Noise noise) {
  std::vector<Reading> readings;
  if (!result.time || result.time->summary.median_ns < shortest_ns) return readings;
  const auto processes = group_by(kept_rounds(*result.time), &Round::process);
  readings.reserve(processes.size());
  for (const std::vector<Round>& rounds : processes)
    readings.push_back(reading_of(result, noise, rounds, processes.size() == 1));
  return readings;
}

double typical_ns(Readings readings) {
  double sum = 0;
  for (const Reading& reading : readings) sum += reading.time.value - readings.front().time.value;
  return readings.front().ns * std::exp(sum / static_cast<double>(readings.size()));
}

bool all_over_canary(Readings readings) {
  return std::ranges::all_of(readings,
                             [](const Reading& one) { return one.over_canary.has_value(); });
}

}  // namespace vkbench
