#pragma once

#include <atomic>

#include "profile/layer/link.hpp"

namespace vkbench::profile::layer {

/// Counts its own lifetime as time for which capturing held the program up, so that vkbench does
/// not take that for the program's own slowness. One that lives within another adds nothing.
class Stall {
 public:
  Stall() { ++depth; }
  Stall(const Stall&) = delete;
  Stall& operator=(const Stall&) = delete;
  ~Stall() {
    if (--depth == 0 && is_capturing()) total_ns += host_ns() - start_ns_;
  }

  /// The time that has been counted since the last call.
  static std::int64_t take_ns() { return total_ns.exchange(0); }

 private:
  static inline thread_local int depth = 0;
  static inline std::atomic<std::int64_t> total_ns = 0;

  std::int64_t start_ns_ = host_ns();
};

}  // namespace vkbench::profile::layer
