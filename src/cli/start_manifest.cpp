#include "cli/start_manifest.hpp"

#include <fmt/core.h>

#include "cli/manifest_options.hpp"
#include "cli/terminal.hpp"
#include "manifest/starter/starter.hpp"
#include "os/files.hpp"
#include "worker/supervisor.hpp"

namespace vkbench::cli {
namespace {

constexpr auto target_names = names_of(shader::Target{});

manifest::StarterOptions read_starter_options(const std::string& shader,
                                              const Invocation& invocation) {
  manifest::StarterOptions options{.entries = invocation.all("entry"),
                                   .overrides = read_overrides(invocation)};
  for (const std::string& define : invocation.all("define")) {
    const std::size_t equals = define.find('=');
    const std::string name = define.substr(0, equals);
    if (!shader::is_macro(name, define))
      throw UsageError(
          fmt::format("-D: '{}' is not NAME, NAME=VALUE or 'NAME(x)=VALUE' on one line", define));
    options.source.defines[name] = equals == std::string::npos ? "1" : define.substr(equals + 1);
  }
  for (const std::string& folder : invocation.all("include"))
    options.source.include_folders.emplace_back(folder);
  options.source.preamble = invocation.value("preamble").value_or("");
  // The shader may be a stranger's, but the user chose these.
  os::ReadScope& scope = options.source.scope.emplace(read_allowed_paths(invocation));
  scope.allow(shader);
  scope.allow_around(shader);
  for (const char* option : {"include", "preamble"})
    for (const std::string& place : invocation.all(option)) scope.allow(place);
  if (const std::optional<std::string> target = invocation.value("target"))
    options.target = static_cast<shader::Target>(std::ranges::find(target_names, *target) -
                                                 target_names.begin());
  return options;
}

/// What a run will need, to read what the user gave to --init.
std::string options_to_read(const std::string& shader, const Invocation& invocation) {
  os::ReadScope usual;
  usual.allow_around(shader);
  std::string options;
  for (const char* option : {"include", "preamble", "allow-path"})
    for (const std::string& place : invocation.all(option))
      if (!usual.allows(place)) options += " --allow-path " + place;
  return options;
}

}  // namespace

std::vector<Parameter> init_parameters() {
  std::vector<Parameter> parameters{
      {"define", 'D', "Define a macro, and record it", "NAME[=VALUE]", Takes::one_each_time},
      {"include", 'I', "Look here for an #include, and record it", "FOLDER", Takes::one_each_time},
      {"preamble", 0, "Read this file after #version, and record it", "FILE"},
      {"entry", 0, "Use this entry point, and not all of them", "NAME", Takes::one_each_time},
      {.name = "target",
       .help = "Compile for this, such as vulkan1.2, and not the earliest that works",
       .value_name = "NAME",
       .choices = {target_names.begin(), target_names.end()}}};
  for (Parameter& parameter : parameters) parameter.group = "Options of --init";
  return parameters;
}

std::string starter_text(const std::string& shader, const Invocation& invocation) {
  return manifest::starter_manifest(shader, read_starter_options(shader, invocation));
}

Exit start_manifest(const std::string& shader, const Invocation& invocation, Nanoseconds timeout) {
  const auto path = std::filesystem::path(shader).replace_extension(".toml");
  if (std::error_code absent; exists(symlink_status(path, absent)))
    throw UsageError(fmt::format("'{}' exists already, and --init overwrites nothing; move it away",
                                 path.string()));
  os::save_file(path, worker::ask_worker(timeout));
  print(fmt::format("Wrote {0}. Choose its [reference], then: vkbench run {0}{1}\n",
                    printable(path.string()), printable(options_to_read(shader, invocation))));
  return Exit::ok;
}

}  // namespace vkbench::cli
