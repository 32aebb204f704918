#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/harness.hpp"

namespace vkbench::harness {

struct ChosenCase {
  std::string name;  ///< probe/label/variant
  std::string probe;
  Case definition;  ///< With the label and the axes that it may have left out
  const PairedSampling* paired = nullptr;  ///< Null unless its request asks for pairing
};

ChosenCase name_case(const std::string& probe, Case definition);
/// The result of a case that has not run.
Result blank_result(const ChosenCase& chosen);

/// The cases of the requests that `variants` names, or all if it is empty. Throws UsageError.
std::vector<ChosenCase> choose_cases(std::span<const Request> requests, const DeviceInfo& device,
                                     const std::vector<std::string>& variants);

}  // namespace vkbench::harness
