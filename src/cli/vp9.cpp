#include "cli/vp9.hpp"

#include "cli/benchmark.hpp"
#include "cli/run_options.hpp"
#include "cli/terminal.hpp"
#include "os/signals.hpp"
#include "probes/vp9/probe.hpp"

namespace vkbench::cli {
namespace {

Exit study_clip(const Invocation& invocation) {
  const harness::Settings settings = read_settings(invocation, {});
  const std::optional<std::string> path = invocation.value("clip");
  ProgressLine line;
  const auto progress = [&](std::uint64_t done, std::uint64_t total, std::string_view activity) {
    if (os::interruption()) throw std::runtime_error("interrupted");
    if (done % (total / 200 + 1) == 0) line.show(done, total, activity);
  };
  const Probe probe = probes::vp9_clip(
      path ? vp9::Clip(*path) : vp9::Clip::built_in(),
      {.timing = settings.verify_only ? Nanoseconds{} : 2 * settings.budget, .progress = progress});
  const harness::Request request{probe, read_arguments(invocation, probe, settings.seed)};
  return run_benchmarks([&] { return std::vector{request}; }, settings, invocation);
}

}  // namespace

Command vp9_command() {
  const Probe probe = probes::vp9_clip(vp9::Clip::built_in(), {});
  Command command{probe.name,
                  probe.summary,
                  "Benchmarks",
                  probe.examples,
                  {{.name = "clip",
                    .help = "8-bit VP9, in a WebM or IVF file; by default a small built-in one",
                    .value_name = "CLIP",
                    .positional = true}},
                  study_clip};
  std::ranges::transform(probe.options, std::back_inserter(command.parameters), probe_parameter);
  std::ranges::move(run_parameters(), std::back_inserter(command.parameters));
  return command;
}

}  // namespace vkbench::cli
