#pragma once

#include <vector>

#include "vkbench/probe.hpp"

namespace vkbench::probes {

Probe launch();
Probe memcpy();
Probe idct();
Probe reduce();

/// In the order that `all` runs them.
inline std::vector<Probe> table() {
  return {
      launch(),
      memcpy(),
      idct(),
      reduce(),
  };
}

}  // namespace vkbench::probes
