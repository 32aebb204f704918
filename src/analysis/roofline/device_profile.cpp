#include "analysis/roofline/device_profile.hpp"

#include "analysis/ranking/ranking.hpp"
#include "analysis/roofline/memory_curve.hpp"
#include "base/group_by.hpp"

namespace vkbench::analysis {

std::optional<DeviceProfile> profile_device(std::span<const Result> results) {
  DeviceProfile profile{.bandwidth = bandwidth_roof(results)};
  for (const Result& result : results) {
    // A launch with a round trip is preferred: it tells both what the device and a caller see.
    if (result.role == CaseRole::launch_cost && result.time &&
        (profile.launch == nullptr || result.time->round_trip_median_ns))
      profile.launch = &result;
    if (result.role == CaseRole::arithmetic_ceiling &&
        speed_of(result, &Throughput::operations_per_s))
      profile.arithmetic.push_back(&result);
    // A transfer that counts items or operations has a kernel between its copies.
    if (result.role == CaseRole::transfer && speed_of(result, &Throughput::bytes_per_s) &&
        !result.throughput->items_per_s && !result.throughput->operations_per_s)
      profile.transfers.push_back(&result);
  }
  if (profile.launch == nullptr || profile.bandwidth.empty() || profile.arithmetic.empty())
    return std::nullopt;
  for (const std::span<const Result> of_probe : results_by_probe(results))
    for (const FastestRows& fastest : fastest_by_job(of_probe))
      if (fastest.one_core != nullptr) profile.jobs.push_back(fastest);
  return profile;
}

}  // namespace vkbench::analysis
