#pragma once

#include <stdexcept>

namespace vkbench {

/// Bad usage, or a file that cannot be read or written. The message names the cause and the remedy.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// There is no usable device, or it failed.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A case cannot run here. It is reported as skipped, with the message as the reason.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace vkbench
