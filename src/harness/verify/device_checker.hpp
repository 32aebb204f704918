#pragma once

#include <memory>
#include <vector>

#include "harness/execute/device_job.hpp"
#include "harness/verify/start.hpp"

namespace vkbench::harness {

/// The data that a DeviceChecker keeps on the device for `program`, besides the program's own.
std::vector<Data> master_copies(const program::Program& program);

/// The room that it also takes there, for outputs that may be in any order.
std::uint64_t digest_bytes(const program::Program& program);
/// False if one of those is too large to bind.
bool can_digest(const program::Program& program, const DeviceInfo& device);

/// Does on the device, at the speed of its memory, what write_start and inspect do on the host.
class DeviceChecker {
 public:
  /// A hash of the elements that may be in any order, which does not depend on their order.
  using Digest = std::array<std::uint32_t, 2>;

  DeviceChecker(HeldResources resources, const OpenDevice& target);

  void write_start(const Start& start, std::uint32_t seed);
  /// Takes the outputs, which the host has just passed, as the model for those in any order.
  void learn_right_elements();
  /// False if anything may be wrong, or if the comparison did not run. The host then decides.
  bool is_surely_right();

 private:
  /// Empty if anything else may be wrong.
  std::optional<Digest> compare();

  std::shared_ptr<Storage> mailbox_;             ///< What the host and the shaders tell each other
  std::shared_ptr<vulkan::Recording> starting_;  ///< Null if no resource starts undefined
  std::shared_ptr<vulkan::Recording> comparing_;
  std::uint32_t comparisons_ = 0;
  std::optional<Digest> right_digest_;
};

}  // namespace vkbench::harness
