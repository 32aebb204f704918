#pragma once

#include "cli/command.hpp"
#include "harness/harness.hpp"
#include "manifest/means.hpp"

// What `run`, `ab` and `tune` share.
namespace vkbench::cli {

std::vector<Parameter> manifest_parameters();

/// With the values of --set. Throws UsageError.
std::vector<manifest::Manifest> read_manifests(std::span<const std::string> paths,
                                               const Invocation& invocation);

/// For a worker, since it may load Vulkan.
manifest::Means means_for(const harness::Settings& settings, const Invocation& invocation);

}  // namespace vkbench::cli
