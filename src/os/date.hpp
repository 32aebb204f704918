#pragma once

#include <ctime>
#include <optional>
#include <string>

namespace vkbench::os {

/// The date and time, in ISO 8601.
std::string utc_now();
/// The time that `text` gives in ISO 8601, or empty if it is anything else.
std::optional<std::time_t> parse_time(const std::string& text);

}  // namespace vkbench::os
