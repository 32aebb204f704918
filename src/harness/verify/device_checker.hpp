#pragma once

#include <memory>
#include <vector>

#include "harness/execute/device_job.hpp"
#include "harness/verify/start.hpp"

namespace vkbench::harness {

/// The data that a DeviceChecker keeps on the device for `program`, besides the program's own.
std::vector<Data> master_copies(const program::Program& program);

/// Does on the device, at the speed of its memory, what write_start and inspect do on the host.
class DeviceChecker {
 public:
  DeviceChecker(HeldResources resources, const OpenDevice& target);

  void write_start(const Start& start, std::uint32_t seed);
  /// False if anything may be wrong, or if the comparison did not run. The host then decides.
  bool is_surely_right();

 private:
  std::shared_ptr<Storage> mailbox_;             ///< What the host and the shaders tell each other
  std::shared_ptr<vulkan::Recording> starting_;  ///< Null if no resource starts undefined
  std::shared_ptr<vulkan::Recording> comparing_;
  std::uint32_t comparisons_ = 0;
};

}  // namespace vkbench::harness
