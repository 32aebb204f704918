#pragma once

#include <functional>
#include <span>

#include "program/slicing.hpp"

namespace vkbench::program {

struct CalibrationDevice {
  /// Runs the steps as one submission, and gives the time that it took.
  std::function<Nanoseconds(std::span<const Step>)> time;
  /// Makes the resources ready for another run.
  std::function<void()> restore = [] {};
  /// What an indirect dispatch would find now.
  std::function<Extent(const Buffer&)> read_grid{};
};

/// Finds what `steps` cost from one true run, in pieces that start tiny and grow. So no workgroup
/// runs twice, or before the steps ahead of it are done. It stops early if the run is seen to
/// outlast `limit`, or if the rest can be predicted. A user's workgroups may differ in cost, so
/// they all run, and if they are then cut up, the cut is tried and corrected. Each indirect
/// dispatch is given the grid that the run finds for it.
Costs calibrate(std::span<Step> steps, const CalibrationDevice& device,
                Nanoseconds limit = Nanoseconds::max());

}  // namespace vkbench::program
