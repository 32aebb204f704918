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

// A manifest as it was written. docs/reference/manifest.md describes each key.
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

/// The part of a buffer or of an image that a binding is given; all of it if nothing is set.
struct ViewEntry {
  std::optional<Setting> offset{};
  std::optional<Setting> size{};
  std::optional<Setting> level{};
};

/// What one of a shader's bindings is given. Its values are the manifest's names.
struct Bind : Setting {
  std::vector<ViewEntry> views;  ///< One for each value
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
  std::vector<Bind> bind{};
};

/// `random = "varied"`.
struct Varied {
  std::optional<double> largest;  ///< The largest real; the default suits the type

  bool operator==(const Varied&) const = default;
};

enum class ElementOrder : std::uint8_t { fixed, any, separate };
constexpr auto names_of(ElementOrder /*tag*/) { return std::array{"fixed", "any", "separate"}; }

/// The keys that say how an output is compared.
struct CheckEntry {
  ElementOrder order = ElementOrder::fixed;
  std::optional<Setting> length{};
  std::optional<Setting> ignore{};
  Tolerance tolerance{};
  std::optional<Setting> first_key{};  ///< Empty if none of them is given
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
  std::optional<shader::TexelFormat> declared_format{};  ///< The shader's, where that is another
  std::optional<program::Sampler> sampler{};
  std::optional<Setting> count{};  ///< At most one of these three is given
  std::optional<Setting> bytes{};
  std::optional<Setting> sides{};
  std::optional<Setting> levels{};
  std::optional<Setting> drawn{};     ///< One value to fill it with, or the least and the greatest
  std::optional<Varied> varied{};     ///< Replaces `drawn`, which if set still gives the integers
  std::string drawn_as{};             ///< Another entry's name, if it is to get that one's numbers
  Settings ranges{};                  ///< By member; `drawn` is then the fill for the rest
  std::optional<Setting> distinct{};  ///< True, or the members that it holds for
  bool whole = false;
  Settings values{};                    ///< By member
  std::optional<Setting> all_values{};  ///< The values of a buffer with only one member
  std::vector<ContentFile> files{};     ///< One for all, or one for each element or level
  std::vector<ContentFile> expected{};  ///< Likewise
  std::optional<Setting> file_offset{};
  CheckEntry check{};
  bool is_faulty = false;  ///< If set, further faults may only be consequences

  bool is_drawn() const { return drawn || varied || !ranges.empty(); }
  bool is_random() const { return varied || (drawn && drawn->listed) || !ranges.empty(); }
  bool has_content() const { return is_drawn() || !files.empty() || !values.empty() || all_values; }
};

struct SamplerEntry {
  std::string name;
  Place place;
  program::Sampler sampler;
};

/// The expected files are what a program got on one device, with that device's own rounding.
struct Recorded {
  std::string program;
  std::string device;

  std::string text() const { return program + "'s own answer on " + device; }
};

struct Reference {
  Place place;
  std::vector<Stage> stages{};  ///< Empty if no shader is to be run
  std::string device{};         ///< Empty for the device under test
  std::vector<std::string> command{};
  Tolerance tolerance{};
  std::optional<Recorded> recorded{};
};

struct Inputs {
  Place place{};
  std::vector<std::string> command{};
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
  Inputs inputs{};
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

/// A value as the command line gives it. Text that is not a number or a truth value needs no
/// quotes.
Literal literal_of(const std::string& text);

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
