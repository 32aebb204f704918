#include "shader/source/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/names.hpp"
#include "os/files.hpp"
#include "shader/interface.hpp"
#include "shader/source/glslang.hpp"
#include "shader/source/tokens.hpp"
#include "vkbench/error.hpp"

namespace vkbench::shader {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t largest_shader_bytes = 16 * MiB;
constexpr std::string_view magic = "\x03\x02\x23\x07";

std::string read_shader_file(const fs::path& path, const SourceOptions& options) {
  if (options.scope) options.scope->require(path);
  return os::read_source(path, largest_shader_bytes);
}

bool is_spirv(const fs::path& path, std::string_view content) {
  return content.starts_with(magic) || path.extension() == ".spv";
}

/// A file's content as words; empty if it is not whole, little-endian SPIR-V.
Words words_of(std::string_view content) {
  if (!content.starts_with(magic) || content.size() % sizeof(std::uint32_t) != 0) return {};
  Words words(content.size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), content.data(), content.size());
  return words;
}

std::string as_text(const fs::path& path, std::string content) {
  if (content.starts_with("\xef\xbb\xbf")) content.erase(0, 3);
  if (content.find('\0') != std::string::npos)
    throw UsageError(fmt::format(
        "'{}' has zero bytes in it, so it is UTF-16 or not text at all; save it as UTF-8",
        path.string()));
  return content;
}

/// The functions that `[numthreads(...)]` marks.
std::vector<std::string> hlsl_entries(const std::vector<Token>& tokens) {
  std::vector<std::string> entries;
  bool marked = false;
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    const auto follows = [&](std::string_view text) { return tokens[at - 1].text == text; };
    if (follows("[") && (tokens[at].text == "numthreads" || tokens[at].text == "NumThreads"))
      marked = true;
    if (follows("void") && std::exchange(marked, false) &&
        std::ranges::count(entries, tokens[at].text) == 0)
      entries.emplace_back(tokens[at].text);
  }
  return entries;
}

/// HLSL is often kept in files named like GLSL's.
Language language_of(const fs::path& path, std::string_view text, const SourceOptions& options) {
  if (options.language) return *options.language;
  for (const auto& [extension, command] :
       {std::pair{".slang", R"("slangc", "{shader}", "{defines}", "-o", "{output}")"},
        {".wgsl", R"("naga", "{shader}", "{output}")"}})
    if (path.extension() == extension)
      throw UsageError(fmt::format(
          "'{}' needs its own compiler, since vkbench has only GLSL and HLSL built in. Compile it "
          "to SPIR-V first, or put this in its manifest and pass --allow-commands:\ncompile = [{}]",
          path.string(), command));
  const bool is_hlsl = path.extension() == ".hlsl" || (text.find("#version") == text.npos &&
                                                       !hlsl_entries(tokenise(text)).empty());
  return is_hlsl ? Language::hlsl : Language::glsl;
}

Words compile_with_command(const fs::path& path, const SourceOptions& options) {
  read_shader_file(path, options);  // It says why a file cannot be read
  const os::TemporaryFolder folder;
  const fs::path output = folder.path() / "shader.spv";
  std::vector<std::string> words;
  for (const std::string& word : options.command) {
    if (word != "{includes}") words.push_back(word);
    for (const fs::path& include : options.include_folders)
      if (word == "{includes}") words.push_back("-I" + absolute(include).string());
  }
  const auto refuse = [&](std::string_view cause) {
    throw UsageError(fmt::format("'{}' does not compile: {}", path.string(), cause));
  };
  try {
    options.runner->run(expand_command(words,
                                       {{"shader", absolute(path)},
                                        {"output", output},
                                        {"entry", options.entry.empty() ? "main" : options.entry},
                                        {"target", vkbench::name_of(options.target)}},
                                       options.defines),
                        options.command_folder);
  } catch (const UsageError& error) {
    refuse(error.what());
  }
  Words compiled = exists(output) ? words_of(os::read_file(output, largest_shader_bytes)) : Words{};
  if (compiled.empty())
    refuse(
        fmt::format("'{}' wrote no SPIR-V to {{output}}; check its options", options.command[0]));
  return compiled;
}

/// Another compiler does not tell what it read, so this goes by the `#include` lines alone.
void add_apparent_includes(const fs::path& path, const SourceOptions& options, Includes& found) {
  const std::string text = os::read_source(path, largest_shader_bytes);
  const std::vector<Token> tokens = tokenise(text);
  std::vector<fs::path> folders = options.include_folders;
  folders.insert(folders.begin(), path.parent_path());
  for (std::size_t at = 2; at < tokens.size(); ++at) {
    if (tokens[at - 2].text != "#" || tokens[at - 1].text != "include") continue;
    const std::size_t start = tokens[at].text.data() + 1 - text.data();
    const std::string name = text.substr(start, text.find_first_of("\">\n", start) - start);
    for (const fs::path& folder : folders) {
      const fs::path file = os::resolved(folder / name);
      if (std::error_code absent; !is_regular_file(file, absent)) continue;
      if (found.insert(file).second) add_apparent_includes(file, options, found);
      break;
    }
  }
}

}  // namespace

bool is_macro(std::string_view name, std::string_view text) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const std::string_view plain = name.substr(0, name.find('('));
  if (plain.empty() || !std::ranges::all_of(plain, is_letter) ||
      text.find_first_of("\r\n") != text.npos)
    return false;
  return plain == name ||
         (name.ends_with(')') &&
          std::ranges::all_of(name.substr(plain.size() + 1, name.size() - plain.size() - 2),
                              [&](char c) { return is_letter(c) || c == ',' || c == ' '; }));
}

bool is_named_like_a_shader(const fs::path& path) {
  constexpr std::array extensions{".comp", ".glsl", ".hlsl", ".slang", ".wgsl", ".spv"};
  return std::ranges::count(extensions, path.extension()) > 0;
}

std::string read_source(const fs::path& path, const SourceOptions& options) {
  return as_text(path, read_shader_file(path, options));
}

Code load_code(const fs::path& path, const SourceOptions& options) {
  if (!options.command.empty()) {
    Code code{compile_with_command(path, options)};
    add_apparent_includes(path, options, code.includes);
    return code;
  }
  const os::Watched watched = watch_compiling(path);
  std::string content = read_shader_file(path, options);
  if (is_spirv(path, content)) {
    if (Words words = words_of(content); !words.empty()) return {std::move(words)};
    throw UsageError(fmt::format(
        "'{}' is not whole, little-endian SPIR-V; compile it again with `glslangValidator -V`",
        path.string()));
  }
  const std::string text = as_text(path, std::move(content));
  SourceOptions settled = options;
  settled.language = language_of(path, text, options);
  if (settled.language == Language::hlsl) {
    const std::vector<std::string> entries = hlsl_entries(tokenise(text));
    try {
      // An entry point may also come from an include or a macro.
      if (settled.entry.empty())
        settled.entry = entries.empty() ? "main" : choose_entry(entries, "");
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("'{}': {}, with `entry`", path.string(), error.what()));
    }
  }
  return compile_with_glslang(path, text, settled);
}

std::optional<std::vector<std::string>> entries_in_source(const fs::path& path,
                                                          const SourceOptions& options) {
  std::string content = read_shader_file(path, options);
  if (is_spirv(path, content)) return std::nullopt;
  const std::string text = as_text(path, std::move(content));
  std::vector<std::string> entries;
  if (language_of(path, text, options) == Language::hlsl) entries = hlsl_entries(tokenise(text));
  if (entries.empty()) entries.emplace_back("main");
  return entries;
}

std::vector<std::string> expand_command(const std::vector<std::string>& command,
                                        const std::map<std::string, std::string>& values,
                                        const Defines& defines) {
  std::vector<std::string> words;
  for (std::string word : command) {
    if (word == "{defines}") {
      for (const auto& [name, text] : defines) words.push_back(fmt::format("-D{}={}", name, text));
      continue;
    }
    for (std::size_t open = 0; (open = word.find('{', open)) != word.npos;) {
      const std::size_t close = word.find('}', open);
      const auto value = values.find(word.substr(open + 1, close - open - 1));
      const bool is_known = close != word.npos && value != values.end();
      if (is_known) word.replace(open, close + 1 - open, value->second);
      open += is_known ? value->second.size() : 1;
    }
    words.push_back(std::move(word));
  }
  return words;
}

os::Watched watch_compiling(const fs::path& path) {
  return {os::ExternalCode::shader_compiler, fmt::format("compiling '{}'", path.string())};
}

}  // namespace vkbench::shader
