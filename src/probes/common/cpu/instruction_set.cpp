#include "probes/common/cpu/instruction_set.hpp"

#include <hwy/targets.h>

namespace vkbench::cpu {

std::string instruction_set() {
  const std::int64_t targets = HWY_SUPPORTED_TARGETS;  // The best has the lowest bit
  const std::string name = hwy::TargetName(targets & -targets);
  if (name.starts_with("NEON")) return "NEON";
  if (name.starts_with("AVX3")) return "AVX-512";
  return name == "SCALAR" || name == "EMU128" ? "no vector unit" : name;
}

}  // namespace vkbench::cpu
