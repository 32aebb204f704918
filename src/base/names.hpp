#pragma once

#include <array>

#include "vkbench/result.hpp"

// The words that stand for each enumeration's values, in the enumeration's order.
namespace vkbench {

constexpr auto names_of(DeviceType /*tag*/) {
  return std::array{"discrete", "integrated", "virtual", "other", "cpu"};
}
constexpr auto names_of(Status /*tag*/) {
  return std::array{"ok", "mismatch", "skipped", "error", "unverified", "unsafe"};
}
constexpr auto names_of(DefectKind /*tag*/) {
  return std::array{"out-of-bounds",       "race",         "uninitialised", "divergent-barrier",
                    "undefined-operation", "subgroup-size"};
}
constexpr auto names_of(Processor /*tag*/) { return std::array{"gpu", "cpu"}; }
constexpr auto names_of(Clock /*tag*/) { return std::array{"device", "host"}; }
constexpr auto names_of(Cache /*tag*/) { return std::array{"warm", "cold"}; }
constexpr auto names_of(Canary /*tag*/) { return std::array{"chain", "stream"}; }
constexpr auto names_of(Bound /*tag*/) { return std::array{"memory", "arithmetic", "launch"}; }
constexpr auto names_of(Stop /*tag*/) {
  return std::array{"interval", "budget", "iterations", "interrupted"};
}
constexpr auto names_of(CaseRole /*tag*/) {
  return std::array{"kernel",
                    "transfer",
                    "launch-cost",
                    "baseline",
                    "scalar-baseline",
                    "threaded-baseline",
                    "arithmetic-ceiling",
                    "bandwidth-ceiling",
                    "shared-memory-ceiling",
                    "launch-ceiling",
                    "latency",
                    "image-ceiling"};
}
constexpr auto names_of(CaseAxis::Kind /*tag*/) {
  return std::array{"size", "input", "setting", "threads", "contention"};
}
constexpr auto names_of(CaseAxis::Job /*tag*/) { return std::array{"manifest", "stage"}; }
constexpr auto names_of(Fate /*tag*/) {
  return std::array{"timed", "wrong", "crashed", "hung", "unfit", "uncompiled", "failed", "unsafe"};
}
constexpr auto names_of(Search::End /*tag*/) {
  return std::array{"complete", "converged", "budget", "interrupted", "hopeless", "unranked"};
}
constexpr auto names_of(OtherWork::Kind /*tag*/) {
  return std::array{"copies", "drawing", "other"};
}

// The values of Time::wait for which the host sleeps until the driver wakes it.
inline constexpr const char* fence_wait_name = "fence";
inline constexpr const char* queue_idle_wait_name = "queue idle";

template <class Enum>
constexpr const char* name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

}  // namespace vkbench
