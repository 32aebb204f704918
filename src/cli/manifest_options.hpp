#pragma once

#include "cli/command.hpp"
#include "harness/harness.hpp"
#include "manifest/services.hpp"
#include "os/git.hpp"

// What `run`, `ab` and `tune` share.
namespace vkbench::cli {

std::vector<Parameter> manifest_parameters();

/// The folders of --allow-path. Throws UsageError.
os::ReadScope read_allowed_paths(const Invocation& invocation);

/// With the values of --set. If there is a checkout of the first, that revision comes last. Throws
/// UsageError.
std::vector<manifest::Manifest> read_manifests(std::span<const std::string> paths,
                                               const Invocation& invocation,
                                               const os::Checkout* checkout = nullptr);

/// For a worker, since it may load Vulkan.
manifest::Services services_for(const harness::Settings& settings, const Invocation& invocation);

}  // namespace vkbench::cli
