#pragma once

#include "manifest/read/manifest.hpp"
#include "profile/capture/collector.hpp"

// A captured dispatch as a manifest and its files, which no replay has vouched for yet.
namespace vkbench::profile {

using TomlLines = std::vector<std::string>;

/// A buffer or an image.
struct DraftResource {
  std::string name;
  std::optional<shader::ImageShape> image{};
  TomlLines keys{};  ///< Those that describe it, apart from its files and its role
  Bytes before{};
  Bytes after{};  ///< Empty for an input
  bool is_read = true;
  bool is_written = false;
  shader::Layout layout{};  ///< What is written to it, if that is one thing that starts at byte 0
  bool starts_from_file = true;

  bool is_output() const { return !after.empty(); }
};

struct Draft {
  TomlLines launch{};  ///< The keys above the first table
  TomlLines constants{};
  TomlLines push{};
  TomlLines bind{};
  std::vector<DraftResource> resources{};
  std::vector<std::pair<std::string, TomlLines>> samplers{};
};

/// A resource is an output if the dispatch changed it. Throws Unsupported and UsageError.
Draft make_draft(const Candidate& candidate);

/// What a manifest says of where it came from.
struct Provenance {
  std::string name;
  manifest::Recorded recorded;
  std::vector<std::string> comments;
};

inline constexpr const char* manifest_file = "kernel.toml";
inline constexpr const char* glsl_file = "kernel.comp";

/// Writes the SPIR-V under the name that a manifest gives it, and returns that file.
std::filesystem::path save_spirv(const shader::Words& words, const std::filesystem::path& folder);
/// Writes the files of the resources that the folder lacks, and removes those no longer named.
void save_data(const Draft& draft, const std::filesystem::path& folder);
std::string manifest_text(const Draft& draft, const Provenance& provenance);

}  // namespace vkbench::profile
