#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "profile/protocol.hpp"

namespace vkbench::profile::layer {

/// A shader module that has a compute entry point.
struct ShaderModule {
  std::shared_ptr<const std::vector<std::uint32_t>> words;
  Hash code = 0;
  std::string name{};
};

/// What has become of a pipeline's dispatches that have one grid and one label.
struct Usage {
  std::atomic<std::uint64_t> timed_calls = 0;
  std::atomic<std::uint64_t> timed_ns = 0;
  // These four are for capturing.
  std::atomic<std::uint64_t> dispatches = 0;
  std::atomic<std::uint32_t> unsubmitted = 0;
  std::atomic<bool> is_settled = false;  ///< A snapshot has been submitted, or vkbench wants none
  std::atomic<const void*> last_recording = nullptr;

  /// A timestamp costs a GPU a few microseconds. That matters only to short kernels, and once their
  /// time is known, a sample of their calls is enough.
  bool needs_timing() const {
    constexpr std::uint64_t enough_calls = 64;
    constexpr std::uint64_t short_ns = 100'000;
    return timed_calls < enough_calls || timed_ns > timed_calls * short_ns;
  }
};

/// A compute pipeline, or a compute shader object.
class Pipeline {
 public:
  /// The module's code and name go into the `facts`.
  Pipeline(const ShaderModule& module, KernelFacts facts);

  void rename(const char* name);
  /// Tells vkbench of the pipeline, unless that has been done, and gives the id that it used.
  Hash announce();
  /// Past a limit, all further grids and labels share one. It lives as long as the pipeline.
  Usage& usage(const Grid& grid, const std::string& label);

 private:
  std::mutex mutex_;
  std::shared_ptr<const std::vector<std::uint32_t>> words_;
  KernelFacts facts_;  ///< Without the words, which many pipelines may share
  std::map<std::pair<Grid, std::string>, Usage> usages_;
  Usage further_usage_;
};

}  // namespace vkbench::profile::layer
