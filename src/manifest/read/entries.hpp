#pragma once

#include "manifest/read/section.hpp"

namespace vkbench::manifest {

/// The entries under [buffers] and [images], in the file's order.
std::vector<ResourceEntry> read_resources(const Section& top);
std::vector<SamplerEntry> read_samplers(const Section& top);

}  // namespace vkbench::manifest
