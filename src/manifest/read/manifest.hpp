#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "spirv/scalar.hpp"
#include "vkbench/bench.hpp"

// A manifest as it was written. docs/your-kernel.md describes each key.
namespace vkbench::manifest {

inline constexpr std::int64_t manifest_version = 1;

/// A line of a manifest.
struct Place {
  std::string file;
  std::uint32_t line = 1;

  /// Throws UsageError.
  [[noreturn]] void refuse(std::string_view message) const;
};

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

/// One dispatch. Its settings come before the manifest's own.
struct Stage {
  Place place;
  std::string name{};
  std::filesystem::path shader{};
  std::string entry{};
  std::optional<Setting> grid{};  ///< Named groups or invocations
  Settings defines{};
  Settings constants{};
  Settings push{};
  Settings bind{};  ///< From the shader's name for a buffer to the manifest's
};

struct BufferEntry {
  std::string name;
  Place place;
  std::optional<Workload::Role> role{};
  std::optional<spirv::Scalar> type{};
  std::optional<Setting> extent{};  ///< Named count or size
  std::optional<Setting> source{};  ///< Named fill or random
  bool whole = false;
  std::optional<Data> file{};
  Settings values{};
  std::optional<Data> expected{};

  bool has_content() const { return source || file || !values.empty(); }
};

struct Reference {
  Place place;
  std::vector<Stage> stages{};  ///< Empty if nothing is to be run
  std::string device{};         ///< Empty for the one under test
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
  std::vector<std::filesystem::path> include{};
  Settings sizes{};  ///< Lists in these three are swept
  Settings defines{};
  Settings constants{};
  Settings push{};
  std::vector<BufferEntry> buffers{};
  std::vector<Stage> stages{};
  Reference reference{};
  Amounts throughput{};

  bool has_reference() const;
};

/// `text` is the content of `path`, which other paths are relative to. Throws UsageError.
Manifest parse_manifest(std::string_view text, const std::filesystem::path& path);
Manifest read_manifest(const std::filesystem::path& path);

/// `text` as a TOML string.
std::string toml_string(const std::string& text);

}  // namespace vkbench::manifest
