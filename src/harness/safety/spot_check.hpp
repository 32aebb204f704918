#pragma once

#include <atomic>
#include <map>

#include "harness/execute/device_job.hpp"
#include "harness/harness.hpp"
#include "interpreter/interpreter.hpp"

namespace vkbench::harness {

/// Interprets a sample of the workgroups of a user's kernel and of its reference, before a device
/// runs them.
class SpotCheck {
 public:
  struct Outcome {
    Safety safety;
    std::string error{};  ///< Why a device would give a wrong answer through no fault of the shader
    std::vector<std::string> warnings{};
  };

  /// `interrupted` must outlive this.
  SpotCheck(const OpenDevice& target, const std::atomic<bool>& interrupted)
      : target_(target), interrupted_(&interrupted) {}

  /// The program must fit the device. It throws what running that would.
  Outcome check(const program::Program& program, Effort effort);

 private:
  /// `device` is the one that is to run the program.
  interpreter::Report interpret(const program::Program& program, const DeviceInfo& device,
                                std::uint64_t work) const;

  OpenDevice target_;
  const std::atomic<bool>* interrupted_;
  std::map<std::pair<std::shared_ptr<const program::ReferenceWork>, Effort>, interpreter::Report>
      references_;
};

}  // namespace vkbench::harness
