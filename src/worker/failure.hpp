#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/worker_process.hpp"
#include "vkbench/units.hpp"

// Why a worker ended before its job was done, in words for the user.
namespace vkbench::worker {

/// The driver's compiler may take this many times --timeout for one shader.
inline constexpr int timeouts_to_compile = 12;

struct Failure {
  enum class Kind : std::uint8_t { exception, crash, hang };

  /// By default, the worker left with no word and no fault.
  std::string cause = "the driver ended the worker process; try --validate or another driver";
  bool usage_error = false;  ///< The fault lies in what the user gave
  Kind kind = Kind::crash;
  os::ExternalCode external = os::ExternalCode::none;  ///< What the worker was running
  std::vector<std::size_t> suspects{};                 ///< The cases that may have caused it

  /// Throws UsageError or DeviceError.
  [[noreturn]] void raise() const;
};

/// Empty if the status means success.
std::optional<Failure> failure_by_status(const os::ExitStatus& status);
Failure failure_by_hanging(os::Activity& stuck, Nanoseconds waited);

}  // namespace vkbench::worker
