#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <sstream>

#include "base/newer_tools.hpp"
#include "shader/source/glslang.hpp"
#include "shader/source/tokens.hpp"

namespace vkbench::shader {
namespace {

bool mentions(std::string_view text, std::string_view words) {
  return text.find(words) != text.npos;
}

/// True for a word that can come before a name without being its type.
bool is_qualifier(std::string_view word) {
  static const std::set<std::string_view> words{
      "const",  "shared", "groupshared", "static",   "inline",  "in",
      "out",    "inout",  "precise",     "highp",    "mediump", "lowp",
      "return", "else",   "case",        "coherent", "volatile"};
  return words.contains(word);
}

/// The names that some code uses and never declares, as a type or else in capitals.
std::vector<std::string> undeclared_names(std::string_view code) {
  const auto is_type_of_the_language = [](std::string_view name) {
    for (const char* start :
         {"void",      "bool",     "int",      "uint",    "float",     "bfloat",      "double",
          "half",      "min1",     "vec",      "mat",     "dvec",      "dmat",        "ivec",
          "uvec",      "bvec",     "f16",      "f32",     "f64",       "bf16",        "i8",
          "u8",        "i16",      "u16",      "i32",     "u32",       "i64",         "u64",
          "struct",    "buffer",   "cbuffer",  "uniform", "readonly",  "writeonly",   "restrict",
          "precision", "image",    "iimage",   "uimage",  "sampler",   "isampler",    "usampler",
          "texture",   "itexture", "utexture", "typedef", "row_major", "column_major"})
      if (name.starts_with(start)) return true;
    return false;
  };
  std::vector<Token> tokens = tokenise(code);
  std::set<std::size_t> directives;
  for (const Token& token : tokens)
    if (token.text == "#") directives.insert(token.line);
  std::erase_if(tokens, [&](const Token& token) { return directives.contains(token.line); });

  std::set<std::string_view> declared;
  std::vector<std::string> used;
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    const Token& before = tokens[at - 1];
    const std::string_view name = tokens[at].text;
    if (!tokens[at].is_name() || is_qualifier(name) || name.starts_with("SV_")) continue;
    if ((before.is_name() && !is_qualifier(before.text)) || before.text == "." ||
        before.text == "]")
      declared.insert(name);
    const bool is_capitals =
        std::ranges::none_of(name, [](unsigned char c) { return std::islower(c); });
    const bool is_type = tokens[at + 1].is_name() && std::islower(name.front()) != 0 &&
                         !is_type_of_the_language(name);
    if ((is_capitals || is_type) && std::ranges::count(used, name) == 0) used.emplace_back(name);
  }
  std::erase_if(used, [&](const std::string& name) { return declared.contains(name); });
  return used;
}

std::string missing_macros(std::string_view first_error, std::string_view preprocessed) {
  constexpr std::size_t most_names = 12;
  const bool names_it =
      mentions(first_error, "undeclared identifier") || mentions(first_error, "unknown variable");
  if (!names_it && !mentions(first_error, "unexpected IDENTIFIER") &&
      !mentions(first_error, "Expected"))
    return "";
  std::vector<std::string> names = undeclared_names(preprocessed);
  const std::size_t start = first_error.find(": '") + 3;
  const std::string named(first_error.substr(start, first_error.find('\'', start) - start));
  if (names_it && std::ranges::count(names, named) == 0) names.insert(names.begin(), named);
  if (names.empty()) return "";
  names.resize(std::min(names.size(), most_names));
  return fmt::format(
      "\nNothing defines {}. If the shader's host does, give each a value under [defines] or in a "
      "`preamble`; with --init, use -D {}=VALUE or --preamble FILE",
      fmt::join(names, ", "), names.front());
}

}  // namespace

std::string explain_compile_errors(const std::string& log, std::string_view preprocessed,
                                   const SourceOptions& options) {
  constexpr std::size_t errors_shown = 10;
  constexpr std::string_view mark = "ERROR: ";
  constexpr std::string_view unknown = "extension not supported: ";
  std::vector<std::string> errors;
  std::string extension;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(mark) && !mentions(line, " compilation ") && errors.size() < errors_shown)
      errors.push_back(line.substr(mark.size()));
    if (mentions(line, unknown) && extension.empty())
      extension = line.substr(line.find(unknown) + unknown.size());
  }
  if (errors.empty())
    return fmt::format(" it has no entry point '{}'; choose another with `entry`", options.entry);

  const std::string listed = fmt::format("\n{}", fmt::join(errors, "\n"));
  if (!extension.empty())
    return fmt::format(
        "{}\nvkbench was built with {}, which is too old for {}, unless that is misspelt. Name a "
        "newer compiler with `compile`, or {}",
        listed, glslang_version(), extension, newer_tools_remedy);
  if (mentions(log, "SPIR-V 1.") || mentions(log, "targeted SPIR-V version"))
    return listed + "\nA later target may allow that, such as target = \"vulkan1.2\"";
  if (mentions(log, "for header name"))
    return listed + "\nName the folder that holds it under `include`; with --init, use -I FOLDER";
  return listed + missing_macros(errors.front(), preprocessed);
}

}  // namespace vkbench::shader
