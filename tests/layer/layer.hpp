#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <map>
#include <string>

// A Vulkan layer that makes a driver misbehave as VKBENCH_FAULT says. A fault is a table of the
// entry points that it takes over, and `+` joins two that have none in common.
// It serves one instance and one device.
namespace fault {

using Hooks = std::map<std::string, PFN_vkVoidFunction>;
using Faults = std::map<std::string, Hooks>;

Faults work_faults();
Faults stop_faults();
Faults failure_faults();
Faults clock_faults();
Faults shape_faults();
Faults counter_faults();
Faults driver_faults();
Faults queue_faults();

/// From the environment; empty if it is not set.
std::string variable(const char* name);
const std::string& active();
/// Counts a call. True for the one that VKBENCH_FAULT_AT numbers, from 1, which it announces.
bool due(const std::string& call);
/// A line on standard error for the tests to find.
void announce(const char* text);

PFN_vkVoidFunction next(const char* name);

inline Hooks operator+(Hooks first, const Hooks& second) {
  first.insert(second.begin(), second.end());
  return first;
}

}  // namespace fault

#define NEXT(name) reinterpret_cast<PFN_##name>(fault::next(#name))
// The function may be a generic lambda, which takes its parameter types from the entry point.
#define HOOK(name, ...)                                                                 \
  fault::Hooks {                                                                        \
    {                                                                                   \
      #name, reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_##name>(__VA_ARGS__)) \
    }                                                                                   \
  }
