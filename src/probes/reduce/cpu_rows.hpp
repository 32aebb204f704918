#pragma once

#include "vkbench/probe.hpp"

namespace vkbench::probes {

void add_reduce_cpu_rows(std::vector<Case>& cases, const Case& job, const Data& values,
                         const Data& total, const Arguments& arguments);

}  // namespace vkbench::probes
