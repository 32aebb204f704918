#include <fmt/format.h>

#include <functional>

#include "analysis/roofline/device_profile.hpp"
#include "report/summary.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

std::string launch_line(const Time& time) {
  std::string line = format_duration(time.end_to_end_ns()) + " from submit to completion";
  if (time.round_trip_median_ns)
    line += fmt::format(", of which {} is on the device", format_duration(time.summary.median_ns));
  return line;
}

std::string bandwidth_line(const std::map<double, double>& roof) {
  const auto at = [](const std::pair<const double, double>& step) {
    return fmt::format("{} over {}", format_rate({step.second, "B"}),
                       format_size(static_cast<std::uint64_t>(std::min(step.first, 0x1p63))));
  };
  const auto best =
      std::ranges::max_element(roof, {}, [](const auto& step) { return step.second; });
  const auto largest = std::prev(roof.end());
  return at(*largest) + (best == largest ? "" : ", and at best " + at(*best));
}

std::string rates_line(const std::vector<const Result*>& results, analysis::RateField field) {
  std::vector<std::string> parts;
  parts.reserve(results.size());
  for (const Result* result : results)
    parts.push_back(result->variant + ' ' + format_rate(*rate_of(*result, field)));
  return fmt::to_string(fmt::join(parts, ", "));
}

/// The probe, and the label too if the probe has several jobs.
std::string job_title(const Result& row, std::span<const analysis::FastestRows> jobs) {
  const auto probe_of = [](const analysis::FastestRows& job) { return job.gpu->probe; };
  return std::ranges::count(jobs, row.probe, probe_of) > 1 ? row.probe + ' ' + row.label
                                                           : row.probe;
}

std::string offload_line(std::span<const analysis::FastestRows> jobs,
                         const analysis::FastestRows& fastest) {
  const Result& cpu = fastest.all_cores != nullptr ? *fastest.all_cores : *fastest.one_core;
  const analysis::SpeedRatio resident = analysis::speed_ratio(*fastest.gpu, cpu);
  const analysis::SpeedRatio moved = fastest.transfer != nullptr
                                         ? analysis::speed_ratio(*fastest.transfer, cpu)
                                         : analysis::SpeedRatio{};
  const char* answer = resident.loses()   ? "does not pay"
                       : !resident.wins() ? "is within the noise"
                       : moved.wins()     ? "pays"
                                          : "pays if the data stays on the GPU";
  std::string line = fmt::format("{} {}: {}x the speed of {}", job_title(*fastest.gpu, jobs),
                                 answer, format_figure(resident.value),
                                 fastest.all_cores != nullptr ? "all cores" : "one core");
  if (fastest.transfer != nullptr)
    line +=
        fmt::format(", {} {}x with upload and download{}",
                    resident.wins() && !moved.wins() ? "but" : "and", format_figure(moved.value),
                    resident.wins() && !moved.is_clear() ? ", which is within the noise" : "");
  return line;
}

}  // namespace

std::vector<Topic> device_summary(const Run& run) {
  const std::optional<analysis::DeviceProfile> profile = analysis::profile_device(run.results);
  if (!profile) return {};
  Topic bandwidth{"Bandwidth", {bandwidth_line(profile->bandwidth)}};
  if (!profile->transfers.empty())
    bandwidth.lines.push_back(rates_line(profile->transfers, &Throughput::bytes_per_s));
  std::vector<Topic> topics{
      {"Launch", {launch_line(*profile->launch->time)}},
      std::move(bandwidth),
      {"Arithmetic", {rates_line(profile->arithmetic, &Throughput::operations_per_s)}}};
  if (!profile->jobs.empty())
    std::ranges::transform(profile->jobs,
                           std::back_inserter(topics.emplace_back(Topic{"Offloading", {}}).lines),
                           std::bind_front(offload_line, std::span(profile->jobs)));
  return topics;
}

}  // namespace vkbench::report
