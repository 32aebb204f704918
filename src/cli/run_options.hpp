#pragma once

#include <vector>

#include "cli/command.hpp"
#include "harness/harness.hpp"

namespace vkbench::cli {

/// A comma inside brackets belongs to the item, as in x{1,2} or T=min(a, b).
std::vector<std::string> split_at_commas(std::string_view text);

Parameter device_parameter();
/// The value of --device, or else of VKBENCH_DEVICE.
std::string wanted_device(const Invocation& invocation);

/// The options of every probe.
std::vector<Parameter> run_parameters();
/// Those options, less the ones in `left_out`, and with other words for --max-time.
std::vector<Parameter> paired_sampling_parameters(const std::vector<std::string>& left_out,
                                                  const std::string& max_time_help);
/// The duration that an option gives, or empty if it is absent. Throws UsageError.
std::optional<Nanoseconds> read_duration(const Invocation& invocation, const std::string& name);
/// Throws UsageError.
harness::Settings read_settings(const Invocation& invocation, harness::Settings defaults = {});

Parameter probe_parameter(const Option& option);
/// Throws UsageError.
Arguments read_arguments(const Invocation& invocation, const Probe& probe, std::uint64_t seed);

}  // namespace vkbench::cli
