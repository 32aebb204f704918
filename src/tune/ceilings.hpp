#pragma once

#include "harness/harness.hpp"
#include "manifest/plan/plan.hpp"

namespace vkbench::tune {

/// Just those cases of the `probes` that the roofline needs for these plans.
std::vector<harness::Request> ceilings_for(std::span<const manifest::Plan> plans,
                                           const std::string& arithmetic,
                                           std::span<const Probe> probes,
                                           const harness::Settings& settings);

}  // namespace vkbench::tune
