#include "cpu/instruction_set.hpp"

#include <hwy/targets.h>

namespace vkbench::cpu {

std::string instruction_set() {
  const std::string name = hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
  if (name.starts_with("AVX3")) return "AVX-512";
  return name == "SCALAR" || name == "EMU128" ? "no vector unit" : name;
}

}  // namespace vkbench::cpu
