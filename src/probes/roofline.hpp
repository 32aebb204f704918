#pragma once

#include <span>
#include <string>
#include <vector>

#include "vkbench/probe.hpp"

namespace vkbench::probes {

/// A probe, and those of its variants that the roofline is drawn from.
struct CeilingSource {
  Probe probe;
  std::vector<std::string> variants;
};
std::vector<CeilingSource> ceiling_sources();

/// Gives each timed kernel its share of the ceilings among `results`, and a warning if it passes
/// them. A kernel gets no share unless every ceiling that applies to it was measured.
void place_on_roofline(std::span<Result> results);

}  // namespace vkbench::probes
