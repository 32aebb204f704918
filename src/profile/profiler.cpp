#include "profile/profiler.hpp"

#include <fmt/core.h>

#include <set>

#include "base/overloaded.hpp"
#include "os/channel.hpp"
#include "os/date.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/host.hpp"
#include "os/memory_file.hpp"
#include "profile/aggregator.hpp"
#include "profile/capture/collector.hpp"
#include "profile/capture/folders.hpp"
#include "profile/layer_image.hpp"

namespace vkbench::profile {
namespace {

/// The layer, in a place where the Vulkan loader will find it and turn it on.
class InstalledLayer {
 public:
  InstalledLayer() {
    create_directories(manifests());
    os::replace_file(manifests() / "vkbench.json", fmt::format(R"({{
  "file_format_version": "1.1.2",
  "layer": {{
    "name": "VK_LAYER_VKBENCH_profile",
    "type": "GLOBAL",
    "library_path": "{}",
    "api_version": "1.4.0",
    "implementation_version": "1",
    "description": "Times and captures compute kernels for vkbench profile",
    "instance_extensions": [{{"name": "VK_EXT_debug_utils", "spec_version": "2"}}],
    "disable_environment": {{"VKBENCH_PROFILE_DISABLE": "1"}}
  }}
}}
)",
                                                               library_.path()));
  }

  /// Every loader looks for implicit layers in XDG_DATA_DIRS, unless it is given a path for them.
  os::Variables variables() const {
    const std::string folders = os::environment("XDG_DATA_DIRS");
    os::Variables all{
        {"XDG_DATA_DIRS",
         fmt::format("{}:{}", folders.empty() ? "/usr/local/share:/usr/share" : folders,
                     folder_.path().string())}};
    if (const std::string path = os::environment("VK_IMPLICIT_LAYER_PATH"); !path.empty())
      all["VK_IMPLICIT_LAYER_PATH"] = path + ':' + manifests().string();
    // ggml, the library behind llama.cpp, names its kernels only when it is asked to.
    all["GGML_VK_DEBUG_MARKERS"] = "1";
    return all;
  }

 private:
  std::filesystem::path manifests() const { return folder_.path() / "vulkan/implicit_layer.d"; }

  os::MemoryFile library_{"the profiling layer", layer_image()};
  os::TemporaryFolder folder_;
};

/// Passes each of the layer's messages to the part that wants it.
struct Receiver {
  explicit Receiver(const Options& options) {
    if (options.trace) trace.emplace(*options.trace, host_ns());
    aggregator.emplace(trace ? &*trace : nullptr);
    if (options.capture) collector.emplace(*options.capture);
  }

  void receive(std::string_view bytes, const os::Channel& channel) {
    const auto add_kernel = [&](KernelFacts& kernel) {
      aggregator->add(kernel);
      if (collector && aggregator->kernel(kernel.id) != nullptr) collector->add(std::move(kernel));
    };
    const auto add_executions = [&](const std::vector<Execution>& executions) {
      has_work = true;
      for (const Execution& execution : executions) aggregator->add(execution);
    };
    const auto plan_copies = [&](const DispatchState& state) {
      const KernelIdentity* kernel = aggregator->kernel(state.kernel);
      channel.send(
          to_bytes(collector && kernel != nullptr ? collector->plan(*kernel, state) : CopyPlan{}));
    };
    auto message = from_bytes<Message>(bytes);
    std::visit(Overloaded{add_kernel, add_executions, plan_copies,
                          [&](const Started& started) {
                            if (!has_work) name = started.name;
                          },
                          [&](const Warning& warning) { warnings.insert(warning.text); },
                          [&](const DeviceFacts& device) { aggregator->add(device); },
                          [&](const Abandoned& capture) { collector->abandon(capture); }},
               message);
  }

  std::optional<Trace> trace;
  std::optional<Aggregator> aggregator;
  std::optional<Collector> collector;
  std::set<std::string> warnings;
  /// The name of the process that uses Vulkan, which says more than that of a script around it.
  std::optional<std::string> name;
  bool has_work = false;
};

}  // namespace

Profiled run_profiled(const Options& options) {
  if (options.trace) Trace::require_replaceable(*options.trace);
  const auto receiver = std::make_shared<Receiver>(options);
  const InstalledLayer layer;
  os::Server server;
  os::Variables variables = layer.variables();
  variables[address_variable] = server.address();
  variables[every_call_variable] = options.times_every_call || options.trace ? "1" : "";
  variables[capture_variable] = options.capture ? "1" : "";

  Profiled profiled;
  Run& run = profiled.run;
  run.started = os::utc_now();
  const std::int64_t start_ns = host_ns();
  os::ForegroundProgram program(options.program, variables);
  const os::Server::Receive receive = std::bind_front(&Receiver::receive, receiver);
  while (!program.ending()) server.listen(receive, std::chrono::milliseconds(10));
  server.drain(receive);

  profiled.ending = *program.ending();
  run.host = os::describe_host();
  run.interrupted = profiled.ending.is_interruption();
  run.program = {
      tamed(receiver->name.value_or(std::filesystem::path(options.program.front()).filename())),
      profiled.ending.failure(), static_cast<double>(host_ns() - start_ns)};
  run.warnings.assign(receiver->warnings.begin(), receiver->warnings.end());
  std::vector<RowSource> sources = receiver->aggregator->finish(run);
  profiled.reached = !run.results.empty() || !run.program->other_work.empty() ? Reached::work
                     : receiver->aggregator->has_device()                     ? Reached::device
                     : receiver->name                                         ? Reached::instance
                                                                              : Reached::nothing;
  if (options.trace) profiled.finish_trace = [receiver] { receiver->trace->finish(); };
  if (options.capture)
    profiled.save_captures = [receiver, run,
                              sources = std::move(sources)](const CaptureProgress& progress) {
      save_captures(*receiver->collector, run, sources, progress);
    };
  return profiled;
}

}  // namespace vkbench::profile
