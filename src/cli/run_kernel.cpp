#include "cli/run_kernel.hpp"

#include <fmt/format.h>

#include "cli/benchmark.hpp"
#include "cli/run_options.hpp"
#include "cli/start_manifest.hpp"
#include "cli/terminal.hpp"
#include "harness/verify/reference_runner.hpp"
#include "manifest/probe.hpp"

namespace vkbench::cli {
namespace {

std::vector<manifest::Override> read_overrides(const Invocation& invocation) {
  std::vector<manifest::Override> overrides;
  for (const std::string& text : invocation.all("set")) {
    const std::size_t equals = std::min(text.find('='), text.size());
    const std::vector<std::string> values =
        split_at_commas(text.substr(std::min(equals + 1, text.size())));
    if (equals == 0 || std::ranges::count(values, "") > 0)
      throw UsageError(fmt::format("--set: '{}' is not NAME=VALUE or NAME=VALUE,VALUE", text));
    overrides.push_back({text.substr(0, equals), values});
  }
  return overrides;
}

void require_applied(const manifest::Override& override,
                     std::span<const manifest::Manifest> manifests) {
  if (override.applied) return;
  std::set<std::string> known;
  for (const manifest::Manifest& each : manifests)
    for (const manifest::Settings* settings :
         {&each.sizes, &each.defines, &each.subgroup_size, &each.constants})
      for (const manifest::Setting& setting : *settings) known.insert(setting.name);
  throw UsageError(fmt::format(
      "--set: no manifest has '{}' in its [sizes], [defines] or [constants]; add it there{}",
      override.name,
      known.empty() ? "" : fmt::format(", or choose from {}", fmt::join(known, ", "))));
}

std::vector<manifest::Manifest> read_manifests(const Invocation& invocation) {
  std::vector<manifest::Override> overrides = read_overrides(invocation);
  std::vector<manifest::Manifest> manifests;
  for (const std::string& path : invocation.all("file")) {
    if (spirv::is_named_like_a_shader(path))
      throw UsageError(fmt::format(
          "'{0}' is a shader, not a manifest; `vkbench run --init {0}` writes one for it", path));
    manifests.push_back(manifest::read_manifest(path, overrides));
  }
  for (const manifest::Override& each : overrides) require_applied(each, manifests);
  return manifests;
}

/// Compiles the manifests' shaders.
harness::Request manifest_request(std::span<const manifest::Manifest> manifests,
                                  const harness::Settings& settings, const Invocation& invocation,
                                  const std::optional<ProgramRunner>& runner) {
  const auto references = std::make_shared<harness::ReferenceRunner>(
      [validate = settings.validate] { return gpu::load_vulkan(validate); }, settings.timeout);
  const manifest::Means means{
      .seed = settings.seed,
      .find_device = std::bind_front(&harness::ReferenceRunner::find_device, references),
      .run_once = std::bind_front(&harness::ReferenceRunner::run_once, references),
      .runner = runner,
      .allows_unverified = invocation.has("unverified")};
  const Probe probe = manifest::manifest_probe(manifests, means);
  return {probe, {probe.options, {}, settings.seed}};
}

Exit run_or_start(const Invocation& invocation) {
  const std::vector<std::string> files = invocation.all("file");
  if (files.empty())
    throw UsageError("name a manifest to run, or a shader with --init; see `vkbench run --help`");
  const harness::Settings settings = read_settings(invocation);
  if (invocation.has("init")) {
    if (files.size() > 1) throw UsageError("--init takes one shader; run it once for each");
    return start_manifest(files.front(), invocation, settings.timeout);
  }
  for (const Parameter& parameter : init_parameters())
    if (invocation.has(parameter.name))
      throw UsageError(fmt::format(
          "--{} goes with --init; for a run, edit the manifest or use --set", parameter.name));
  const std::vector<manifest::Manifest> manifests = read_manifests(invocation);
  std::optional<ProgramRunner> runner;
  if (invocation.has("allow-commands")) runner = {settings.timeout, &catch_interrupts()};
  return run_benchmarks(
      [&] { return std::vector{manifest_request(manifests, settings, invocation, runner)}; },
      settings, invocation);
}

}  // namespace

Command run_command() {
  Command command{
      "run",
      "Your own compute shaders, as manifests describe them",
      "Benchmarks",
      {"vkbench run examples/saxpy/saxpy.toml", "vkbench run --init saxpy.comp"},
      {{.name = "file",
        .help = "The manifests, or with --init the shader",
        .value_name = "FILE",
        .takes = Takes::many,
        .positional = true},
       {"init", 0, "Write a manifest beside this shader", "", Takes::nothing},
       {"set", 0, "Give a size, define or constant these values", "NAME=VALUE,...",
        Takes::one_each_time},
       {"allow-commands", 0, "Let a manifest start the programs that it names", "", Takes::nothing},
       {"unverified", 0, "Time it even though it has no reference", "", Takes::nothing}},
      run_or_start};
  std::ranges::move(init_parameters(), std::back_inserter(command.parameters));
  std::ranges::move(run_parameters(), std::back_inserter(command.parameters));
  return command;
}

}  // namespace vkbench::cli
