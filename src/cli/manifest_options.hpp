#pragma once

#include "cli/command.hpp"
#include "harness/harness.hpp"
#include "manifest/services.hpp"
#include "os/git.hpp"

// What `run`, `ab` and `tune` share.
namespace vkbench::cli {

std::vector<Parameter> manifest_parameters();

/// What --set gives. Throws UsageError.
std::vector<manifest::Override> read_overrides(const Invocation& invocation);

/// The folders of --allow-path. Throws UsageError.
os::ReadScope read_allowed_paths(const Invocation& invocation);

/// The manifests, with the values of --set. Given the root of a checkout, it adds the first one as
/// it is there. Throws UsageError.
std::vector<manifest::Manifest> read_manifests(std::span<const std::string> paths,
                                               const Invocation& invocation,
                                               const std::filesystem::path& checkout = {});

/// What a manifest may call on. Only a worker may use these, since they load Vulkan.
manifest::Services services_for(const harness::Settings& settings, const Invocation& invocation);

}  // namespace vkbench::cli
