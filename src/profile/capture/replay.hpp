#pragma once

#include <filesystem>

#include "vkbench/result.hpp"
#include "vkbench/units.hpp"

namespace vkbench::worker {
class Worker;
}

// Checks a capture as `vkbench run --verify-only` would, but on the device alone.
namespace vkbench::profile {

struct Replay {
  std::string manifest;
  std::string device;
  Nanoseconds timeout{};
  std::string shader{};  ///< It takes the place of the manifest's own, if it is set
  std::string dump{};    ///< A folder for the outputs, if it is set

  void serialize(auto& archive) { archive(manifest, device, timeout, shader, dump); }
};

/// Any failure is in the result's status and reason.
Result run_replay(const Replay& replay);
Result failed_replay(std::string reason);
/// A worker's part of run_replay.
void work_on_replay(const worker::Worker& worker);

}  // namespace vkbench::profile
