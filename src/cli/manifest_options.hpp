#pragma once

#include "cli/command.hpp"
#include "core/git.hpp"
#include "harness/harness.hpp"
#include "manifest/means.hpp"

// What `run`, `ab` and `tune` share.
namespace vkbench::cli {

std::vector<Parameter> manifest_parameters();

/// The folders of --allow-path. Throws UsageError.
ReadScope read_allowed_paths(const Invocation& invocation);

/// With the values of --set. If there is a checkout of the first, that revision comes last. Throws
/// UsageError.
std::vector<manifest::Manifest> read_manifests(std::span<const std::string> paths,
                                               const Invocation& invocation,
                                               const Checkout* checkout = nullptr);

/// For a worker, since it may load Vulkan.
manifest::Means means_for(const harness::Settings& settings, const Invocation& invocation);

}  // namespace vkbench::cli
