#include "analysis/device_profile.hpp"

#include "analysis/memory_curve.hpp"
#include "analysis/standings.hpp"
#include "core/group_by.hpp"

namespace vkbench::analysis {

std::optional<DeviceProfile> profile_device(std::span<const Result> results) {
  DeviceProfile profile{.bandwidth = bandwidth_roof(results)};
  for (const Result& result : results) {
    // The one with a round trip, if there is one, tells both what the device and a caller see.
    if (result.role == CaseRole::launch_cost && result.time &&
        (profile.launch == nullptr || result.time->round_trip_median_ns))
      profile.launch = &result;
    if (result.role == CaseRole::arithmetic_ceiling &&
        speed_of(result, &Throughput::operations_per_s))
      profile.arithmetic.push_back(&result);
    if (result.role == CaseRole::transfer && speed_of(result, &Throughput::bytes_per_s) &&
        !result.throughput->items_per_s)
      profile.transfers.push_back(&result);
  }
  if (profile.launch == nullptr || profile.bandwidth.empty() || profile.arithmetic.empty())
    return std::nullopt;
  for (const std::span<const Result> of_probe : results_by_probe(results))
    for (const Race& race : find_races(of_probe))
      if (race.one_core != nullptr) profile.races.push_back(race);
  return profile;
}

}  // namespace vkbench::analysis
