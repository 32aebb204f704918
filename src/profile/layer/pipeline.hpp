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

/// A compute pipeline, or a compute shader object.
class Pipeline {
 public:
  /// How capturing stands for the dispatches that have one grid and one label.
  struct Attempts {
    std::atomic<std::uint64_t> dispatches = 0;
    std::atomic<std::uint32_t> unsubmitted = 0;
    std::atomic<bool> is_settled = false;  ///< One has been submitted, or vkbench wants none
    std::atomic<const void*> last_recording = nullptr;
  };

  /// The module's code and name go into the `facts`.
  Pipeline(const ShaderModule& module, KernelFacts facts);

  void rename(const char* name);
  /// Tells vkbench of the pipeline, unless that has been done, and gives the id that it used.
  Hash announce();
  /// Null once there are too many grids and labels to keep apart.
  std::shared_ptr<Attempts> attempts(const Grid& grid, const std::string& label);

 private:
  std::mutex mutex_;
  std::shared_ptr<const std::vector<std::uint32_t>> words_;
  KernelFacts facts_;  ///< Without the words, which many pipelines may share
  std::map<std::pair<Grid, std::string>, std::shared_ptr<Attempts>> attempts_;
};

}  // namespace vkbench::profile::layer
