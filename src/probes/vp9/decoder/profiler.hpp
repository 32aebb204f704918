#pragma once

#include <memory>

#include "probes/vp9/decoder/study.hpp"

namespace vkbench::vp9 {

/// How often the decoder was found at each Part.
using ProfileSamples = std::array<std::uint64_t, part_count>;

/// While a Profiler lives, a timer samples what the decoder is doing. Reading a clock round each of
/// the decoder's calls would take longer than many of them do.
class Profiler {
 public:
  explicit Profiler(Nanoseconds period);

  /// The samples of the latest Profiler.
  static ProfileSamples samples();

 private:
  std::shared_ptr<void> timer_;
};

}  // namespace vkbench::vp9
