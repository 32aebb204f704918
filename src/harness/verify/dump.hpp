#pragma once

#include <filesystem>
#include <string>

#include "harness/execute/held_resource.hpp"

namespace vkbench::harness {

/// Makes the folder. Throws UsageError if nothing can be saved there.
void prepare_dump_folder(const std::filesystem::path& folder);

/// Saves a case's inputs, outputs and expected bytes, in files that are named after it.
/// Images are also saved as PNGs.
void dump(HeldResources resources, const std::filesystem::path& folder, std::string case_name);

}  // namespace vkbench::harness
