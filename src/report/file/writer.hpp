#pragma once

#include <string>

#include "vkbench/result.hpp"

namespace vkbench::report {

inline constexpr int result_schema = 1;

std::string result_json(Run run);

/// The JSON output of `vkbench devices`.
std::string devices_json(std::vector<DeviceInfo> devices, std::optional<std::uint32_t> chosen);
/// The JSON output of `vkbench counters`.
std::string counters_json(DeviceInfo device, std::vector<CounterInfo> counters);

/// Replaces each byte that is not UTF-8 with U+FFFD, as the result file does.
std::string valid_utf8(const std::string& text);

}  // namespace vkbench::report
