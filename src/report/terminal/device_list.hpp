#pragma once

#include <optional>
#include <span>
#include <string>

#include "report/text.hpp"

namespace vkbench::report {

/// The device's name, kind and driver, as one or two lines.
std::string device_heading(const DeviceInfo& device, const Palette& palette);

std::string device_list(std::span<const DeviceInfo> devices, std::optional<std::uint32_t> chosen,
                        const Palette& palette);

std::string counter_list(const DeviceInfo& device, std::span<const CounterInfo> counters,
                         const std::string& why_none, const Palette& palette);

}  // namespace vkbench::report
