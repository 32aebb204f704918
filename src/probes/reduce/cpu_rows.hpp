#pragma once

#include "vkbench/probe.hpp"

namespace vkbench::probes {

void add_reduce_cpu_rows(std::vector<Case>& cases, const std::string& label, const Data& values,
                         const Data& total, const Arguments& arguments);

/// The count from which the GPU wins.
std::vector<Verdict> reduce_verdicts(std::span<const Result> results);

}  // namespace vkbench::probes
