#pragma once

#include <array>
#include <span>

#include "vkbench/probe.hpp"

namespace vkbench::analysis {

/// The roles of the cases that the roofline is drawn from.
inline constexpr std::array roofline_roles{CaseRole::arithmetic_ceiling,
                                           CaseRole::bandwidth_ceiling, CaseRole::image_ceiling,
                                           CaseRole::launch_ceiling};

/// True if the result measures a limit of the device, and does no job.
bool is_ceiling(const Result& result);

/// True if `ceiling` is the most operations of the kind that `kernel` does.
bool limits_arithmetic_of(const Result& ceiling, const Result& kernel);

/// What some kernels ask of a device.
struct Demands {
  std::vector<std::uint64_t> working_sets{};  ///< Of the kernels that count their bytes
  std::optional<std::string> arithmetic{};
  Cache cache = Cache::warm;
  bool images = false;
};
/// Keeps only the `cases` that the rooflines of kernels with these demands are drawn from.
std::vector<Case> ceilings_for(const Demands& demands, std::vector<Case> cases);

/// Gives each timed kernel its share of the ceilings among `results`, and a warning if it passes
/// them. A kernel gets no share unless every ceiling that applies to it was measured.
void place_on_roofline(std::span<Result> results);

/// Launching binds a kernel only if it takes half the time or more. Any other kernel that was held
/// to it gets the nearest other limit, or none if it reaches under a tenth of that.
void keep_binding_limits(std::span<Result> results);

}  // namespace vkbench::analysis
