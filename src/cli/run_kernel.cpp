
#include <fmt/format.h>

#include "cli/benchmark.hpp"
#include "cli/commands.hpp"
#include "cli/manifest_options.hpp"
#include "cli/run_options.hpp"
#include "cli/start_manifest.hpp"
#include "manifest/probe.hpp"

namespace vkbench::cli {
namespace {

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
  read_manifests(files, invocation);  // So that bad input is refused before anything is written
  return run_benchmarks(settings, invocation);
}

void work_on_files(const Invocation& invocation, const worker::Worker& worker) {
  const std::vector<std::string> files = invocation.all("file");
  if (invocation.has("init")) return worker.send(starter_text(files.front(), invocation));
  const std::vector<manifest::Manifest> manifests = read_manifests(files, invocation);
  harness::Settings settings = read_settings(invocation);
  settings.robust = std::ranges::any_of(manifests, &manifest::Manifest::robust);
  const Probe probe = manifest::manifest_probe(manifests, services_for(settings, invocation));
  work_on_benchmarks({{probe, {{}, {}, settings.seed}}}, settings, invocation, worker);
}

}  // namespace

Command run_command() {
  Command command{"run",
                  "Your own compute shaders, as manifests describe them",
                  "Benchmarks",
                  {"vkbench run examples/saxpy/saxpy.toml", "vkbench run --init saxpy.comp"},
                  {{.name = "file",
                    .help = "The manifests, or with --init the shader",
                    .value_name = "FILE",
                    .takes = Takes::many,
                    .positional = true},
                   {"init", 0, "Write a manifest beside this shader", "", Takes::nothing}},
                  run_or_start,
                  work_on_files};
  std::ranges::move(manifest_parameters(), std::back_inserter(command.parameters));
  std::ranges::move(init_parameters(), std::back_inserter(command.parameters));
  std::ranges::move(run_parameters(), std::back_inserter(command.parameters));
  return command;
}

}  // namespace vkbench::cli
