#include "stats/pooling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "stats/statistics.hpp"

namespace vkbench {
namespace {

void add_new_lines(std::vector<std::string>& lines, const std::vector<std::string>& more) {
  for (const std::string& line : more)
    if (std::ranges::count(lines, line) == 0) lines.push_back(line);
}

void add_count(std::optional<std::uint64_t>& total, std::optional<std::uint64_t> more) {
  if (more) total = total.value_or(0) + *more;
}

Time pool_times(const std::vector<Time>& times) {
  Time pooled = times.front();
  std::vector<double> medians_ns{pooled.summary.median_ns};
  for (const Time& time : std::span(times).subspan(1)) {
    std::ranges::copy(time.samples_ns, std::back_inserter(pooled.samples_ns));
    std::ranges::copy(time.rounds, std::back_inserter(pooled.rounds));
    medians_ns.push_back(time.summary.median_ns);
    pooled.warmups += time.warmups;
    pooled.stop = std::max(pooled.stop, time.stop);
  }
  // One process's samples are not independent of each other, so the interval must also cover what
  // the processes' own medians leave open.
  Summary& summary = pooled.summary = summarize(pooled.samples_ns);
  const Summary between = summarize(std::move(medians_ns));
  summary.interval_low_ns = std::min(summary.interval_low_ns, between.interval_low_ns);
  summary.interval_high_ns = std::max(summary.interval_high_ns, between.interval_high_ns);

  for (const auto figure :
       {&Time::round_trip_median_ns, &Time::wait_idle_median_ns, &Time::canary_best_ns})
    pooled.*figure = median_of(times, figure);
  pooled.host_load = *median_of(times, &Time::host_load);
  for (std::size_t pass = 0; pass < pooled.passes.size(); ++pass)
    pooled.passes[pass].median_ns =
        *median_of(times, [pass](const Time& time) { return time.passes.at(pass).median_ns; });
  return pooled;
}

/// `timed` are one case's results that have a time, by process.
void give_pooled_time(Result& pooled, const std::map<std::uint32_t, const Result*>& timed) {
  const Result& first = *timed.begin()->second;
  std::vector<Time> times;
  for (const auto& [process, result] : timed) {
    if (result->time->clock != first.time->clock) {
      add_new_lines(pooled.warnings, {"a process had to use another clock, so its samples are "
                                      "left out; a larger size may prevent that"});
      continue;
    }
    for (Round& round : times.emplace_back(*result->time).rounds) round.process = process;
  }
  pooled.time = pool_times(times);
  pooled.throughput = first.throughput;
  if (!pooled.throughput) return;
  for (const auto rate :
       {&Throughput::bytes_per_s, &Throughput::items_per_s, &Throughput::operations_per_s})
    if (std::optional<double>& value = *pooled.throughput.*rate)
      *value *= first.time->summary.median_ns / pooled.time->summary.median_ns;
}

Result edited_midway(Result result) {
  result.status = Status::error;
  result.reason = "its shader changed between one process and the next; run it again";
  result.time.reset();
  result.throughput.reset();
  return result;
}

Result pool_case(std::span<const Run> processes, std::size_t index) {
  std::optional<Result> pooled;
  std::map<std::uint32_t, const Result*> timed;
  for (std::uint32_t process = 0; process < processes.size(); ++process) {
    Result result = processes[process].results.at(index);
    if (result.failed() && pooled)
      result.reason += fmt::format(". It passed before process {} found this", process + 1);
    if (result.failed()) return result;
    if (!result.passed()) continue;
    if (result.time) timed[process] = &processes[process].results[index];
    if (!pooled) {
      pooled = std::move(result);
      continue;
    }
    if (result.shader_hash != pooled->shader_hash) return edited_midway(std::move(result));
    add_new_lines(pooled->warnings, result.warnings);
    if (pooled->check && result.check) add_count(pooled->check->runs, result.check->runs);
  }
  if (!pooled) return processes.front().results[index];
  if (!timed.empty()) give_pooled_time(*pooled, timed);
  return *std::move(pooled);
}

}  // namespace

Run pool_processes(std::span<const Run> processes) {
  Run pooled = processes.back();
  pooled.started = processes.front().started;
  for (const Run& earlier : processes.first(processes.size() - 1)) {
    add_new_lines(pooled.warnings, earlier.warnings);
    add_count(pooled.validation_errors, earlier.validation_errors);
  }
  for (std::size_t index = 0; index < pooled.results.size(); ++index)
    pooled.results[index] = pool_case(processes, index);
  return pooled;
}

}  // namespace vkbench
