#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "vkbench/result.hpp"

// What several formats say about a run, said once.
namespace vkbench::report {

/// Such as "12 ok, 1 mismatch, interrupted".
std::string tally(const Run& run);

/// The run's warnings and its cases', each text once.
std::vector<std::string> merged_warnings(const Run& run);

/// The rate that best describes a result: bytes, operations or items.
struct Rate {
  double per_second = 0;
  std::string unit;  ///< Such as B or block
};
std::optional<Rate> rate_of(const Result& result);
inline bool has_rate(const Result& result) { return rate_of(result).has_value(); }
std::string format_rate(const Rate& rate);  ///< Such as 4167 GB/s

}  // namespace vkbench::report
