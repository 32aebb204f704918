#pragma once

#include "probes/vp9/decoder/work.hpp"

// Each stage in plain code, from the VP9 specification, for 8-bit video.
namespace vkbench::vp9 {

void apply(const Transform& transform, Input coefficients, Pixels pixels);
void apply(const Edge& edge, Input none, Pixels pixels);
void apply(const Prediction& prediction, Input window, Pixels pixels);

/// True if the results of the rows and of the columns fit 16 bits, as the specification requires.
/// Decoders differ where they do not.
bool stays_within_16_bits(const Transform& transform, Input coefficients);

using Taps = std::array<std::int32_t, Prediction::taps>;
/// A filter's taps for a fraction of a pixel, in sixteenths. They add up to 128.
Taps taps_of(Prediction::Filter filter, std::uint32_t fraction);

}  // namespace vkbench::vp9
