#pragma once

#include <string>
#include <vector>

#include "manifest/plan/scope.hpp"
#include "vkbench/result.hpp"

namespace vkbench::manifest {

/// One value from each list that a manifest sweeps.
struct Combination {
  Settings defines;  ///< Each with just that value
  Settings constants;
  Scope scope{};
  std::string label{};
  std::string variant{};
  Params params{};
  CaseAxes axes{};
};

/// With the sizes changing slowest. Throws UsageError.
std::vector<Combination> combinations(const Manifest& manifest);

}  // namespace vkbench::manifest
