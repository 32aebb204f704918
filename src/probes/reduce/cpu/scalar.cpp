#include "probes/reduce/cpu/sum.hpp"

namespace vkbench::cpu {

std::uint32_t sum_scalar(std::span<const std::uint32_t> values) {
  std::uint32_t sum = 0;
  for (const std::uint32_t value : values) sum += value;
  return sum;
}

}  // namespace vkbench::cpu
