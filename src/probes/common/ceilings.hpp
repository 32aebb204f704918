#pragma once

#include <cstdint>
#include <functional>

#include "vkbench/probe.hpp"

// What `peak` and `memory` share.
namespace vkbench::probes {

/// An amount of work that fills each kind of device without holding it up.
struct Scaled {
  std::uint64_t software;
  std::uint64_t integrated;
  std::uint64_t discrete;

  std::uint64_t on(const DeviceInfo& device) const {
    if (device.is_software()) return software;
    return device.type == DeviceType::discrete ? discrete : integrated;
  }
};

/// The output of workgroups that all do the same work, and add their own number to each result.
/// `of_lane` gives what an invocation works out, from its place in the workgroup.
inline Data results_of_groups(std::uint64_t groups, std::uint32_t workgroup_size,
                              std::function<std::uint32_t(std::uint32_t lane)> of_lane) {
  return Data::of<std::uint32_t>(
      groups * workgroup_size, [=, of_lane = std::move(of_lane)](std::span<std::uint32_t> results) {
        for (std::uint32_t lane = 0; lane < workgroup_size; ++lane) results[lane] = of_lane(lane);
        for (std::size_t index = workgroup_size; index < results.size(); ++index)
          results[index] = results[index - workgroup_size] + 1;
      });
}

}  // namespace vkbench::probes
