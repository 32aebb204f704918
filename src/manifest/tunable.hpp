#pragma once

#include "manifest/services.hpp"
#include "vkbench/tunable.hpp"

namespace vkbench::manifest {

/// The manifest's lists, as axes to search. `overrides` are the user's words for --set. Throws
/// UsageError.
std::unique_ptr<Tunable> tunable_of(Manifest manifest, Services services, std::string overrides);

}  // namespace vkbench::manifest
