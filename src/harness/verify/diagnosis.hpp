#pragma once

#include <span>
#include <string>

#include "harness/verify/start.hpp"

namespace vkbench::harness {

/// How the runs from one start went.
struct Record {
  Start start;
  std::uint64_t runs = 0;
  std::uint64_t wrong = 0;
};

/// A start that has failed this many times, and never passed, is taken to fail always.
inline constexpr std::uint64_t convincing_runs = 3;

/// Why only some runs were wrong, and the remedy; empty if all or none were. The default start must
/// come first.
std::string diagnose(std::span<const Record> records);

}  // namespace vkbench::harness
