#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/splitmix.hpp"
#include "harness/timing/stopwatch.hpp"
#include "vkbench/probe.hpp"
#include "vulkan/gpu.hpp"

namespace vkbench::harness {

/// How much of a user's kernel the interpreter runs before a device does.
enum class Effort : std::uint8_t { none, brief, full };

struct Settings {
  std::string device;  ///< An index or part of a name; empty for the default
  bool require_gpu = false;
  bool validate = false;
  bool verify_only = false;
  bool heat = true;
  bool shader_stats = false;
  std::uint64_t seed = default_seed;
  std::uint64_t processes = 1;  ///< Each runs every case
  std::optional<std::uint64_t> iterations;
  std::optional<std::uint64_t> warmups;
  Nanoseconds budget = std::chrono::milliseconds(500);        ///< Time for each case's samples
  Nanoseconds check_budget = std::chrono::milliseconds(500);  ///< Time for its repeated checks
  Nanoseconds timeout = std::chrono::seconds(10);
  Cache cache = Cache::warm;
  std::vector<std::string> variants;                 ///< Empty for all
  std::optional<std::vector<std::string>> counters;  ///< Patterns; none for the driver's preset
  std::optional<std::filesystem::path> dump;         ///< A folder that exists
  Effort spot_check = Effort::full;
  bool robust = false;  ///< See vulkan::InstanceOptions

  vulkan::InstanceOptions instance_options() const {
    return {validate, counters.has_value(), robust};
  }
};

/// Compares the cases that share a label, the candidates. They use the same memory, and take brief
/// rounds in turns, in a new random order each time. So their rounds can be compared one for one.
struct PairedSampling {
  /// Says which candidates need another turn, from the medians of each one's rounds so far.
  using Undecided =
      std::function<std::vector<bool>(std::span<const std::vector<double>>, const DeviceInfo&)>;

  Undecided undecided;
  std::optional<Nanoseconds> budget{};  ///< For each label's turns; by default, to suit the device
  /// Candidates that have compiled before may all compile at once, as no crash will need tracing.
  bool known_to_compile = false;
};

struct Request {
  Probe probe;
  Arguments arguments;
  std::vector<CaseRole> needed{};  ///< Cases with these roles run whatever the settings choose
  bool only_needed = false;
  std::optional<PairedSampling> paired{};
};

enum class Stage : std::uint8_t { planning, verifying, timing, checking };

/// A case that has come to its end.
struct FinishedCase {
  std::size_t index = 0;  ///< The case's index in the run's results
  Result result;
  bool usage_error = false;  ///< It failed for a fault in what the user gave, not in the device
};

/// Each function is called between timed spans.
struct Observer {
  const std::atomic<bool>* interrupted;
  /// Gets a result for each case, before any of them runs: first with little but their names, in
  /// case the driver dies during planning, and again after it.
  std::function<void(const Run&)> planned;
  /// Names the case that all work belongs to, until the next call of any of these functions.
  std::function<void(Stage, std::size_t index)> working;
  std::function<void(const FinishedCase&)> finished;
};

/// What a run is made on. Tests hand the harness a fake.
struct Machine {
  vulkan::Instance* vulkan;
  Stopwatch* stopwatch;
  std::function<std::uint64_t()> free_host_bytes;
};

/// What other processes have done towards a run.
struct Progress {
  std::vector<Run> processes{};       ///< The results of the processes that are complete
  std::vector<FinishedCase> cases{};  ///< Finished cases, which this process leaves out
  bool after_death = false;           ///< This worker takes the place of one that died
};

/// Verifies and times the requested probes' cases, as one of the run's processes. The results are
/// its own, and the verdicts are from all processes so far. A case's failure goes into its result.
/// Before any case has run, UsageError and DeviceError are thrown. vulkan::DeviceLost is thrown
/// once the observer has been given the case that met it.
Run run(const Machine& machine, std::span<const Request> requests, const Settings& settings,
        const Observer& observer, const Progress& earlier = {});

}  // namespace vkbench::harness
