#pragma once

#include <string>

#include "vkbench/result.hpp"

namespace vkbench::report {

inline constexpr int result_schema = 1;

std::string result_json(Run run);

/// For `vkbench devices`.
std::string devices_json(std::vector<DeviceInfo> devices, std::optional<std::uint32_t> chosen);
/// For `vkbench counters`.
std::string counters_json(DeviceInfo device, std::vector<CounterInfo> counters);

}  // namespace vkbench::report
