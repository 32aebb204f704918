#pragma once

#include <filesystem>
#include <string>

namespace vkbench::manifest {

/// A manifest, to be saved beside `shader`, that lacks only a reference. Throws UsageError.
std::string starter_manifest(const std::filesystem::path& shader);

}  // namespace vkbench::manifest
