#pragma once

#include "probes/vp9/decoder/work.hpp"

// Each stage in plain code, from the VP9 specification, for 8-bit video.
namespace vkbench::vp9 {

void apply(const Transform& transform, Input coefficients, Pixels pixels);
void apply(const Edge& edge, Input none, Pixels pixels);
void apply(const Prediction& prediction, Input window, Pixels pixels);

/// The specification requires this of the results of the rows and of the columns. Decoders differ
/// where it does not hold.
bool stays_within_16_bits(const Transform& transform, Input coefficients);

using Taps = std::array<std::int32_t, Prediction::taps>;
/// They add up to 128.
Taps taps_of(Prediction::Filter filter, std::uint32_t fraction);

}  // namespace vkbench::vp9
