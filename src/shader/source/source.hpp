#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "os/activity.hpp"
#include "os/process.hpp"
#include "os/read_scope.hpp"
#include "shader/words.hpp"

namespace vkbench::shader {

enum class Language : std::uint8_t { glsl, hlsl };
constexpr auto names_of(Language /*tag*/) { return std::array{"glsl", "hlsl"}; }

enum class Target : std::uint8_t { vulkan1_0, vulkan1_1, vulkan1_2, vulkan1_3, vulkan1_4 };
constexpr auto names_of(Target /*tag*/) {
  return std::array{"vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4"};
}

/// Each macro's text, by its name. A function-like macro's name has its parameters: `twice(x)`.
using Defines = std::map<std::string, std::string>;

/// False if `name` and `text` would not make one `#define`.
bool is_macro(std::string_view name, std::string_view text);

/// True if the name ends as a shader's usually does.
bool is_named_like_a_shader(const std::filesystem::path& path);

/// How a shader's file becomes SPIR-V. Only the entry point matters if it is SPIR-V already.
struct SourceOptions {
  std::string entry{};
  Defines defines{};
  std::vector<std::filesystem::path> include_folders{};  ///< Tried after the includer's own
  Target target = Target::vulkan1_1;
  std::filesystem::path preamble{};    ///< Read before the shader, but after its #version
  std::optional<Language> language{};  ///< By default it is told from the file
  bool formatless_images = false;      ///< Otherwise HLSL's are taken to have 32-bit channels
  /// Another compiler, in place of the built-in one. See expand_command.
  std::vector<std::string> command{};
  std::filesystem::path command_folder{};
  const os::ProgramRunner* runner = nullptr;
  std::optional<os::ReadScope> scope{};  ///< Without one, any file may be read

  auto operator<=>(const SourceOptions&) const = default;
};

/// Files that a shader includes, its preamble among them, by their resolved paths.
using Includes = std::set<std::filesystem::path>;

struct Code {
  Words words;  ///< They may not be valid
  Includes includes{};
  Words with_lines{};     ///< The same code with its source lines, if vkbench compiled it
  bool is_eager = false;  ///< See Kernel::is_eager
};

/// Reads or compiles a shader. Throws UsageError, which names the file.
Code load_code(const std::filesystem::path& path, const SourceOptions& options);

/// The entry points that a source's text shows. Empty for SPIR-V, which lists its own.
std::optional<std::vector<std::string>> entries_in_source(const std::filesystem::path& path,
                                                          const SourceOptions& options);

/// A source file's text, without a byte order mark. Throws UsageError.
std::string read_source(const std::filesystem::path& path, const SourceOptions& options);

/// Puts `values` in place of `{name}`s, and a word `-DNAME=TEXT` for each define in place of
/// `{defines}`.
std::vector<std::string> expand_command(const std::vector<std::string>& command,
                                        const std::map<std::string, std::string>& values,
                                        const Defines& defines);

os::Watched watch_compiling(const std::filesystem::path& path);

}  // namespace vkbench::shader
