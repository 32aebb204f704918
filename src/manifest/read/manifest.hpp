#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "manifest/files/content_file.hpp"
#include "manifest/read/faults.hpp"
#include "manifest/read/file_access.hpp"
#include "program/resource.hpp"
#include "shader/source/source.hpp"
#include "vkbench/safety.hpp"

// A manifest as it was written. docs/manifest.md describes each key.
namespace vkbench::manifest {

inline constexpr std::int64_t manifest_version = 1;

/// Where a number is wanted, text is an expression.
using Literal = std::variant<bool, std::int64_t, double, std::string>;

/// A key, with its value or its list of them.
struct Setting {
  std::string name;
  Place place;
  std::vector<Literal> values;  ///< Never empty
  bool listed = false;
};
using Settings = std::vector<Setting>;

/// The size of a dispatch.
struct Grid {
  enum class Given : std::uint8_t { in_groups, in_invocations, by_buffer };

  Given given;
  Setting setting;                  ///< The sides, or the buffer's name
  std::optional<Setting> offset{};  ///< Byte offset into that buffer
};

/// One dispatch. Its settings come before the manifest's own.
struct Stage {
  Place place;
  std::string name{};
  std::filesystem::path shader{};  ///< Empty if the keys that describe it have a fault
  shader::SourceOptions source{};  ///< Has no defines or runner yet
  std::optional<Grid> grid{};
  std::optional<Setting> subgroup_size{};
  Settings defines{};
  Settings constants{};
  Settings push{};
  Settings bind{};  ///< Maps a shader's names for its bindings to the manifest's
};

/// `random = "varied"`.
struct Varied {
  std::optional<double> largest;  ///< The largest real; the default suits the type

  bool operator==(const Varied&) const = default;
};

/// A buffer or an image, or an array of them.
struct ResourceEntry {
  std::string name;
  Place place;
  bool is_image = false;
  std::optional<program::Resource::Role> role{};
  std::optional<Setting> array{};
  std::optional<shader::Scalar> type{};
  std::optional<shader::TexelFormat> format{};
  std::optional<program::Sampler> sampler{};
  std::optional<Setting> count{};  ///< At most one of these three is given
  std::optional<Setting> bytes{};
  std::optional<Setting> sides{};
  std::optional<Setting> drawn{};  ///< One value to fill it with, or the least and the greatest
  std::optional<Varied> varied{};  ///< Replaces `drawn`, which if set still gives the integers
  std::string drawn_as{};          ///< Another entry's name, if it is to get that one's numbers
  bool whole = false;
  Settings values{};                    ///< By member
  std::optional<Setting> all_values{};  ///< The values of a buffer with only one member
  std::vector<ContentFile> files{};     ///< One for a whole array or one each, as is `expected`
  std::vector<ContentFile> expected{};
  bool is_faulty = false;  ///< If set, further faults may only be consequences

  bool is_drawn() const { return drawn || varied; }
  bool is_random() const { return varied || (drawn && drawn->listed); }
  bool has_content() const { return is_drawn() || !files.empty() || !values.empty() || all_values; }
};

struct SamplerEntry {
  std::string name;
  Place place;
  program::Sampler sampler;
};

struct Reference {
  Place place;
  std::vector<Stage> stages{};  ///< Empty if no shader is to be run
  std::string device{};         ///< Empty for the device under test
  std::vector<std::string> command{};
  Tolerance tolerance{};
};

struct Amounts {
  std::optional<Setting> items;
  std::optional<Setting> bytes;
  std::optional<Setting> operations;
  std::string item = "item";
  std::string arithmetic = "fp32";
};

struct Manifest {
  Place place;
  std::string name{};
  bool has_replaced_shader = false;  ///< `ab` put another shader in place of its own
  Settings sizes{};                  ///< Lists in these four are swept
  Settings defines{};
  Settings subgroup_size{};  ///< One or none
  Settings constants{};
  std::optional<Setting> where{};
  Settings push{};
  std::vector<ResourceEntry> resources{};  ///< In the file's order
  std::vector<SamplerEntry> samplers{};
  std::vector<Stage> stages{};
  Reference reference{};
  Amounts throughput{};
  bool robust = false;
  std::vector<DefectKind> allowed{};
  Faults faults{};  ///< Whatever had a fault is left out of the members above

  bool has_reference() const;
  std::filesystem::path folder() const { return std::filesystem::path(place.file).parent_path(); }
};

/// Values from the command line for a size, a define, a constant or the subgroup size.
struct Override {
  std::string name;
  std::vector<std::string> values;
  bool applied = false;
};

/// `text` is the content of `path`. Throws UsageError only if it is not a manifest at all.
Manifest parse_manifest(std::string_view text, const std::filesystem::path& path,
                        const FileAccess& files, std::span<Override> overrides = {});
Manifest read_manifest(const std::filesystem::path& path, const FileAccess& files,
                       std::span<Override> overrides = {});

/// `text` as a TOML string.
std::string toml_string(const std::string& text);
/// `name` as a TOML key, quoted if it must be.
std::string toml_key(const std::string& name);

}  // namespace vkbench::manifest
