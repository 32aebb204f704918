#pragma once

#include "manifest/verify/reference.hpp"

namespace vkbench::manifest {

/// The services and permissions that the rest of the program gives to a manifest.
struct Services {
  std::uint64_t seed = 0;
  std::function<DeviceInfo(const std::string& wanted)> find_device{};
  RunOnce run_once{};
  std::shared_ptr<const os::ProgramRunner> runner{};  ///< Null if no program may be started
  bool allows_unverified = false;
  std::shared_ptr<InputScripts> input_scripts = std::make_shared<InputScripts>();
};

}  // namespace vkbench::manifest
