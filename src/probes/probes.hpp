#pragma once

#include <vector>

#include "vkbench/probe.hpp"

namespace vkbench::probes {

Probe launch();
Probe memcpy();
Probe idct();
Probe reduce();
Probe scan();
Probe sort();
Probe gemm();
Probe gemv();
Probe heightfield();
Probe instances();
Probe peak();
Probe memory();

/// The built-in probes, in the order that `all` runs them.
inline std::vector<Probe> table() {
  return {
      launch(), memcpy(), idct(),        reduce(),    scan(), sort(),
      gemm(),   gemv(),   heightfield(), instances(), peak(), memory(),
  };
}

/// The probes that --roofline takes its ceilings from.
inline std::vector<Probe> ceilings() { return {peak(), memory()}; }

}  // namespace vkbench::probes
