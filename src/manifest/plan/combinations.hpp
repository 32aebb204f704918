#pragma once

#include <string>
#include <vector>

#include "manifest/plan/scope.hpp"
#include "vkbench/result.hpp"

namespace vkbench::manifest {

/// One value from each list that a manifest sweeps.
struct Combination {
  Settings defines;  ///< Each with just that value
  Settings subgroup_size;
  Settings constants;
  Scope scope{};
  std::string label{};
  std::string variant{};
  Params params{};
  CaseAxes axes{};
};

/// Those that meet `where` and have no fault, with the sizes changing slowest.
std::vector<Combination> combinations(const Manifest& manifest, Faults& faults);

}  // namespace vkbench::manifest
