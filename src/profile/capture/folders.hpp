#pragma once

#include "profile/aggregator.hpp"
#include "profile/capture/collector.hpp"

namespace vkbench::profile {

/// Makes a folder for each of the run's top kernels, from the latest candidate that replays.
/// `sources` are in the order of the run's results.
void save_captures(const Collector& collector, const Run& run, std::span<const RowSource> sources,
                   const CaptureProgress& progress);

}  // namespace vkbench::profile
