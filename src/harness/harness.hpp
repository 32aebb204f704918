#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gpu/gpu.hpp"
#include "harness/timing/stopwatch.hpp"
#include "vkbench/probe.hpp"

namespace vkbench::harness {

inline constexpr std::uint64_t default_seed = 0xdeadbeefcafebabe;

struct Settings {
  std::string device;  ///< An index or part of a name; empty for the default
  bool require_gpu = false;
  bool validate = false;
  bool verify_only = false;
  bool heat = true;
  bool shader_stats = false;
  std::uint64_t seed = default_seed;
  std::optional<std::uint64_t> iterations;
  std::optional<std::uint64_t> warmups;
  Nanoseconds budget = std::chrono::milliseconds(500);
  Nanoseconds timeout = std::chrono::seconds(10);
  Cache cache = Cache::warm;
  std::vector<std::string> variants;                 ///< Empty for all
  std::optional<std::vector<std::string>> counters;  ///< Patterns; none for the driver's preset
  std::optional<std::filesystem::path> dump;         ///< A folder that exists
};

struct Request {
  const Probe* probe;
  Arguments arguments;
  std::vector<CaseRole> needed{};  ///< Cases with these roles run whatever the settings choose
  bool only_needed = false;
};

struct Observer {
  const std::atomic<bool>* interrupted;
  /// Called between timed spans, with the number of cases that are finished.
  std::function<void(std::size_t done, std::size_t total, const std::string& activity)> progress;
};

/// What a run is made on. Tests hand the harness a fake.
struct Machine {
  gpu::Instance* vulkan;
  Stopwatch* stopwatch;
  std::function<std::uint64_t()> free_host_bytes;
};

struct RunReport {
  Run run;
  bool file_error = false;   ///< A case failed for want of a file, not through the device
  bool device_hung = false;  ///< If so, end the process without running exit handlers
};

/// Verifies and times the requested probes' cases. A case's failure goes into its result; before
/// any case has run, UsageError and DeviceError are thrown.
RunReport run(const Machine& machine, std::span<const Request> requests, const Settings& settings,
              const Observer& observer);

}  // namespace vkbench::harness
