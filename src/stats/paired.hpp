#pragma once

#include <optional>
#include <span>
#include <vector>

#include "stats/ratio.hpp"

// Cases that took their rounds in turns, so that the rounds of any two make pairs.
namespace vkbench {

/// Each case's round medians so far.
using Turns = std::span<const std::vector<double>>;

struct PairedRatio {
  Ratio ratio;
  std::size_t pairs = 0;
};

/// The time of `after` over that of `before`. Empty unless both were timed. If their clocks differ,
/// it is also empty unless the side on the host's clock is the faster, and then understates its
/// lead.
std::optional<PairedRatio> paired_ratio(const Result& before, const Result& after, double risk);

/// The smallest difference that it is worth taking more turns to find.
double finest_difference(const DeviceInfo& device);

/// True if the ratio shows a difference and its size, or that there is none over `finest`.
bool is_settled(const Ratio& ratio, double finest);

}  // namespace vkbench
