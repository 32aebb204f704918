#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace vkbench::vp9 {

/// Rising numbers of frames, spread evenly over those whose `bytes` are not 0. There are `count` if
/// the clip has so many, or else as many as fit in `most_bytes`, though always one.
std::vector<std::size_t> choose_frames(std::span<const std::uint64_t> bytes,
                                       std::uint64_t most_bytes,
                                       std::optional<std::uint64_t> count);

}  // namespace vkbench::vp9
