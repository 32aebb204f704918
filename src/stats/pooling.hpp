#pragma once

#include <span>

#include "vkbench/result.hpp"

namespace vkbench {

/// The run that several processes make between them. There is at least one, and all list the same
/// cases. A case that failed in any of them has failed, and gets no time. The verdicts are those of
/// the last process, which must draw them from the pooled results.
Run pool_processes(std::span<const Run> processes);

}  // namespace vkbench
