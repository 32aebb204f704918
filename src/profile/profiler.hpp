#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "os/foreground.hpp"
#include "profile/capture/options.hpp"
#include "vkbench/result.hpp"

namespace vkbench::profile {

struct Options {
  std::vector<std::string> program;  ///< With its arguments
  std::optional<std::filesystem::path> trace{};
  std::optional<CaptureOptions> capture{};
  bool times_every_call = false;  ///< A trace needs that too
};

/// How far a program got with Vulkan.
enum class Reached : std::uint8_t { nothing, instance, device, work };

struct Profiled {
  Run run;  ///< It has a `program`
  os::Ending ending;
  Reached reached = Reached::nothing;
  /// Ends the trace. Throws UsageError.
  std::function<void()> finish_trace{};
  /// Writes a folder for each kernel that was asked for, and reports on each in turn.
  std::function<void(const CaptureProgress&)> save_captures{};
};

/// Runs a program with the layer, until it ends. Throws UsageError only before it has started.
Profiled run_profiled(const Options& options);

}  // namespace vkbench::profile
