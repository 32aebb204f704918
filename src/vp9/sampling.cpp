#include "vp9/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace vkbench::vp9 {
namespace {

/// One from each of `count` equal stretches. Its place there varies, since encoders repeat a
/// pattern of large and small frames, with which a fixed step could fall in.
std::vector<std::size_t> spread_over(std::span<const std::size_t> frames, std::size_t count) {
  std::vector<std::size_t> chosen;
  for (std::size_t stretch = 0; stretch < count; ++stretch) {
    const std::size_t first = stretch * frames.size() / count;
    const std::size_t length = (stretch + 1) * frames.size() / count - first;
    const double place = std::fmod(0.5 + static_cast<double>(stretch) * std::numbers::phi, 1);
    chosen.push_back(frames[first + static_cast<std::size_t>(place * static_cast<double>(length))]);
  }
  return chosen;
}

}  // namespace

std::vector<std::size_t> choose_frames(std::span<const std::uint64_t> bytes,
                                       std::uint64_t most_bytes,
                                       std::optional<std::uint64_t> count) {
  constexpr std::size_t enough_frames = 64;  // Each costs a few dispatches
  std::vector<std::size_t> with_work;
  for (std::size_t frame = 0; frame < bytes.size(); ++frame)
    if (bytes[frame] > 0) with_work.push_back(frame);
  for (std::size_t tried = std::min(count.value_or(enough_frames), with_work.size());; --tried) {
    std::vector<std::size_t> chosen = spread_over(with_work, tried);
    std::uint64_t sum = 0;
    for (const std::size_t frame : chosen) sum += bytes[frame];
    if (count || tried <= 1 || sum <= most_bytes) return chosen;
  }
}

}  // namespace vkbench::vp9
