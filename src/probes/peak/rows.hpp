#pragma once

#include "base/arithmetic.hpp"
#include "base/names.hpp"
#include "vkbench/probe.hpp"

namespace vkbench::probes {

/// How much of a device a row of `peak` fills. The slowest kinds of operation take less.
struct PeakGrid {
  std::uint64_t groups;
  std::uint32_t workgroup_size;

  std::uint64_t invocations() const { return groups * workgroup_size; }
};

inline Case peak_case(Arithmetic kind, std::uint64_t operations, Prepare prepare) {
  return {.variant = name_of(kind),
          .params = {{"operations", operations}},
          .arithmetic_operations = operations,
          .arithmetic = name_of(kind),
          .prepare = std::move(prepare),
          .role = CaseRole::arithmetic_ceiling};
}

/// Long chains of multiply-adds, in each type of number.
std::vector<Case> chain_peaks(PeakGrid grid, std::uint64_t seed, const DeviceInfo& device);

/// Products of cooperative matrices, in each type of factor.
std::vector<Case> matrix_peaks(std::uint64_t groups, std::uint64_t seed, const DeviceInfo& device);

/// Atomic adds to a buffer and to shared memory.
std::vector<Case> atomic_peaks(PeakGrid grid);

}  // namespace vkbench::probes
