#include "probes/vp9/decoder/sampling.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

namespace vkbench::vp9 {

FrameChoice::FrameChoice(std::uint64_t packets, SampleLimit limit) : limit_(limit) {
  const std::uint64_t stretches = std::bit_ceil(std::max(limit.frames + 1, std::uint64_t{64}));
  std::uint64_t rank = 0;
  for (std::uint64_t step = stretches; step > 1; step /= 2)
    for (std::uint64_t stretch = step / 2; stretch < stretches; stretch += step) {
      const std::uint64_t first = stretch * packets / stretches;
      const std::uint64_t length = (stretch + 1) * packets / stretches - first;
      // Encoders repeat a pattern of large and small frames, which a fixed step could fall in with.
      const double place = std::fmod(static_cast<double>(rank) * std::numbers::phi, 1);
      ranks_ahead_.emplace(first + static_cast<std::uint64_t>(place * static_cast<double>(length)),
                           rank++);
    }
  ranks_ahead_.emplace(0, rank);  // A still picture has all its work in the first frame
}

bool FrameChoice::wants(std::uint64_t packet) {
  if (std::exchange(packet_, packet) != packet && std::exchange(is_met_, false)) rank_ = unranked;
  while (!ranks_ahead_.empty() && ranks_ahead_.begin()->first <= packet)
    rank_ = std::min(rank_, ranks_ahead_.extract(ranks_ahead_.begin()).mapped());
  return rank_ < best_dropped_;
}

void FrameChoice::add(std::uint64_t bytes) {
  is_met_ = true;
  kept_.push_back({rank_, bytes});
}

std::optional<std::size_t> FrameChoice::take_surplus() {
  std::uint64_t bytes = 0;
  for (const Kept& frame : kept_) bytes += frame.bytes;
  if (kept_.size() <= 1 || (kept_.size() <= limit_.frames && bytes <= limit_.bytes))
    return std::nullopt;
  const auto worst = std::ranges::max_element(kept_, {}, &Kept::rank);
  best_dropped_ = std::min(best_dropped_, worst->rank);
  const auto index = static_cast<std::size_t>(worst - kept_.begin());
  kept_.erase(worst);
  return index;
}

}  // namespace vkbench::vp9
