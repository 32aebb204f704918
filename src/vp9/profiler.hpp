#pragma once

#include <ctime>

#include "vp9/study.hpp"

namespace vkbench::vp9 {

/// How often the decoder was found at each Part.
using Sightings = std::array<std::uint64_t, part_count>;

/// While it lives, a timer looks at what the decoder is doing. Reading a clock round each of its
/// calls would take longer than many of them do.
class Profiler {
 public:
  explicit Profiler(Nanoseconds period);
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;
  ~Profiler();

  /// Those of the latest Profiler.
  static Sightings sightings();

 private:
  timer_t timer_{};
};

}  // namespace vkbench::vp9
