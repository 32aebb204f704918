#pragma once

#include <memory>

#include "harness/harness.hpp"
#include "tune/tunable.hpp"

// A probe's own kernel, as a Tunable. Its tunable cases are the sizes. Each setting takes the
// values that the user lists, or else the probe's. The first combination leaves them all to the
// kernel.
namespace vkbench::tune {

struct BuiltInKernel {
  Probe probe;
  Arguments arguments;
  TypedOptions options_to_repeat{};  ///< Any others that the winner's command needs
};

/// The kernel's jobs and the combinations that fit the device, encoded. Only a worker may call it.
/// Throws UsageError and DeviceError.
std::string survey(const BuiltInKernel& kernel, const harness::Settings& settings);

/// The parent has no device, so it must give a worker's `survey`. Throws UsageError.
std::unique_ptr<Tunable> tunable_of(BuiltInKernel kernel,
                                    const std::optional<std::string>& surveyed = {});

}  // namespace vkbench::tune
