#pragma once

#include <cstdint>
#include <string>

#include "vkbench/probe.hpp"

namespace vkbench::probes {

/// One frame's input and right answer, shared by all the variants.
struct Frame {
  std::uint32_t width;
  std::uint32_t height;
  std::string source;  ///< A pattern, or the name of a data set
  Data coefficients;
  Data prediction;
  Data expected;

  std::uint32_t blocks_per_row() const { return width / 8; }
  std::uint32_t blocks() const { return blocks_per_row() * (height / 8); }
  /// The pixel plane, updated in place.
  Output pixels() const;
  /// A row of the table for this frame.
  Case make_case(std::string variant, Processor on, Prepare prepare) const;
};

/// `pattern` is sparse, dense or stress.
Frame generate_frame(std::uint32_t width, std::uint32_t height, const std::string& pattern,
                     std::uint64_t seed);

/// Reads STEM.coeffs and STEM.pred. The reference must give STEM.expected, if that exists. Throws
/// UsageError.
Frame read_frame(std::uint32_t width, std::uint32_t height, const std::string& stem);

}  // namespace vkbench::probes
