#pragma once

#include <filesystem>
#include <string>

#include "harness/execute/held_resource.hpp"

namespace vkbench::harness {

/// Makes the folder. Throws UsageError if nothing can be saved there.
void prepare_dump_folder(const std::filesystem::path& folder);

/// The file for one `kind` of content, such as "output.bin", of the resource with that index.
std::filesystem::path dump_file(const std::filesystem::path& folder, std::string case_name,
                                std::size_t resource, std::string_view kind);

/// Saves a case's inputs, outputs and expected bytes, in files that are named after it.
/// Images are also saved as PNGs.
void dump(HeldResources resources, const std::filesystem::path& folder,
          const std::string& case_name);

}  // namespace vkbench::harness
