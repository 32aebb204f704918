#pragma once

#include <optional>
#include <vector>

#include "vkbench/result.hpp"

namespace vkbench::harness {

/// One timed span.
struct Sample {
  double host_ns = 0;
  std::optional<double> device_ns{};
  std::vector<Pass> passes{};  ///< Only with device_ns
};

}  // namespace vkbench::harness
