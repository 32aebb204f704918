#include "cli/run_kernel.hpp"

#include <fmt/core.h>

#include "cli/benchmark.hpp"
#include "cli/run_options.hpp"
#include "cli/terminal.hpp"
#include "core/files.hpp"
#include "harness/verify/reference_runner.hpp"
#include "manifest/probe.hpp"
#include "manifest/starter.hpp"
#include "report/text.hpp"
#include "worker/supervisor.hpp"

namespace vkbench::cli {
namespace {

Exit start_manifest(const std::filesystem::path& shader, Nanoseconds timeout) {
  const auto path = std::filesystem::path(shader).replace_extension(".toml");
  if (std::error_code absent; exists(symlink_status(path, absent)))
    throw UsageError(fmt::format("'{}' exists already, and --init overwrites nothing; move it away",
                                 path.string()));
  save_file(path, worker::in_worker([&] { return manifest::starter_manifest(shader); }, timeout));
  print(fmt::format("Wrote {0}. Choose its [reference], then: vkbench run {0}\n",
                    report::printable(path.string())));
  return Exit::ok;
}

/// Compiles the manifest's shaders.
harness::Request manifest_request(const manifest::Manifest& manifest,
                                  const harness::Settings& settings, bool unverified) {
  const auto references = std::make_shared<harness::ReferenceRunner>(
      [validate = settings.validate] { return gpu::load_vulkan(validate); }, settings.timeout);
  const Probe probe =
      manifest::manifest_probe(manifest, settings.seed,
                               {std::bind_front(&harness::ReferenceRunner::find_device, references),
                                std::bind_front(&harness::ReferenceRunner::run_once, references)});
  if (!manifest.has_reference() && !unverified)
    manifest.reference.place.refuse(
        "there is no reference, and a time for a wrong answer is worth nothing; give [reference] a "
        "`shader` or a second `device`, give each output an `expected` file, or pass --unverified");
  return {probe, {probe.options, {}, settings.seed}};
}

Exit run_manifest(const std::filesystem::path& path, const harness::Settings& settings,
                  const Invocation& invocation) {
  if (const auto end = path.extension(); end == ".comp" || end == ".glsl" || end == ".spv")
    throw UsageError(
        fmt::format("'{0}' is a shader, not a manifest; `vkbench run --init {0}` writes one for it",
                    path.string()));
  const manifest::Manifest manifest = manifest::read_manifest(path);
  return run_benchmarks(
      [&] {
        return std::vector{manifest_request(manifest, settings, invocation.has("unverified"))};
      },
      settings, invocation);
}

Exit run_or_start(const Invocation& invocation) {
  const std::optional<std::string> file = invocation.value("file");
  if (!file)
    throw UsageError("name a manifest to run, or a shader with --init; see `vkbench run --help`");
  const harness::Settings settings = read_settings(invocation);
  return invocation.has("init") ? start_manifest(*file, settings.timeout)
                                : run_manifest(*file, settings, invocation);
}

}  // namespace

Command run_command() {
  Command command{
      "run",
      "Your own compute shader, as a manifest describes it",
      "Benchmarks",
      {"vkbench run examples/saxpy/saxpy.toml", "vkbench run --init saxpy.comp"},
      {{.name = "file",
        .help = "The manifest, or with --init the shader",
        .value_name = "FILE",
        .positional = true},
       {"init", 0, "Write a manifest beside this shader", "", Takes::nothing},
       {"unverified", 0, "Time it even though it has no reference", "", Takes::nothing}},
      run_or_start};
  std::ranges::move(run_parameters(), std::back_inserter(command.parameters));
  return command;
}

}  // namespace vkbench::cli
