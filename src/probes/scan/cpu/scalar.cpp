#include <numeric>

#include "probes/scan/cpu/scan.hpp"

namespace vkbench::cpu {

void scan_scalar(std::span<const std::uint32_t> values, std::span<std::uint32_t> sums) {
  std::inclusive_scan(values.begin(), values.end(), sums.begin());
}

}  // namespace vkbench::cpu
