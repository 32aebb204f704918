#pragma once

#include "vkbench/probe.hpp"

// The options that shape a probe's tunable kernels: see Option::Setting.
namespace vkbench::program {

struct SettingValue {
  std::string option;
  std::string typed;
  std::uint32_t number;  ///< As Bench::setting gives it
  CaseAxis axis;
};

/// A setting's values, with no repeats.
using SettingList = std::vector<SettingValue>;

/// Empty if the option is no setting, or is not given.
SettingList setting_list(const Option& option, const Arguments& arguments);

/// A list for each of the probe's settings that has values in `arguments`.
std::vector<SettingList> setting_lists(const Probe& probe, const Arguments& arguments);

/// How many ways there are to take one value from each list. Throws UsageError if it is over
/// `most`.
std::size_t count_combinations(std::span<const SettingList> lists, std::size_t most);

/// One value from each list. The last list changes fastest with `number`.
std::vector<SettingValue> combination_at(std::span<const SettingList> lists, std::size_t number);

/// The same case, with its kernel given these values.
Case with_settings(Case tunable, const std::vector<SettingValue>& values);

/// The probe's cases, with each tunable one in every combination of the settings that are given.
std::vector<Case> cases_of(const Probe& probe, const Arguments& arguments,
                           const DeviceInfo& device);

}  // namespace vkbench::program
