#pragma once

#include "manifest/read/section.hpp"

namespace vkbench::manifest {

/// The entries under [buffers] and [images], in the file's order.
std::vector<ResourceEntry> read_resources(const Section& top);
std::vector<SamplerEntry> read_samplers(const Section& top);

Tolerance read_tolerance(const Section& section);
/// The section's table `bind`.
std::vector<Bind> read_binds(const Section& section);

/// Makes each setting that an override names a list of its values, and marks that as applied.
void apply_overrides(std::span<Override> overrides, toml::table& top);

}  // namespace vkbench::manifest
