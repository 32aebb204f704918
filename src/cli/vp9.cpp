
#include "cli/benchmark.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "os/signals.hpp"
#include "probes/vp9/probe.hpp"

namespace vkbench::cli {
namespace {

std::vector<Probe> clip_probe(const Invocation& invocation, const harness::Settings& settings) {
  const auto progress = [line = std::make_shared<ProgressLine>()](
                            std::uint64_t done, std::uint64_t total, std::string_view activity) {
    if (os::interruption()) throw std::runtime_error("interrupted");
    if (done % (total / 200 + 1) == 0) line->show(done, total, activity);
  };
  const std::optional<std::string> path = invocation.value("clip");
  return {probes::vp9_clip(path ? vp9::Clip(*path) : vp9::Clip::built_in(),
                           {.timing = settings.verify_only ? Nanoseconds{} : 2 * settings.budget,
                            .progress = progress})};
}

}  // namespace

Command vp9_command() {
  const Parameter clip{.name = "clip",
                       .help = "8-bit VP9, in a WebM or IVF file; by default a small built-in one",
                       .value_name = "CLIP",
                       .positional = true};
  return probe_command(probes::vp9_clip(vp9::Clip::built_in(), {}), {clip}, clip_probe);
}

}  // namespace vkbench::cli
