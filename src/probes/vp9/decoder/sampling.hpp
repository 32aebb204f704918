#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace vkbench::vp9 {

/// How much of one stage's work may be kept. One frame is always allowed.
struct SampleLimit {
  std::uint64_t bytes = UINT64_MAX;  ///< Bytes that the work moves
  std::uint64_t frames = 64;         ///< Each costs a few dispatches
};

/// Chooses frames evenly from a clip as it is decoded, before their sizes are known. Places in the
/// clip are ranked: the middle, then the quarters, then the eighths, and so on. The sample is as
/// many of the best as fit.
class FrameChoice {
 public:
  FrameChoice(std::uint64_t packets, SampleLimit limit);

  /// True to keep a frame. Call it for each frame in turn, with its packet's number from 0.
  bool wants(std::uint64_t packet);
  /// Reports that the wanted frame was kept. If not, as when it had no work, the next is wanted.
  void add(std::uint64_t bytes);
  /// The index of a kept frame that must be dropped, if any. That frame then counts as gone.
  std::optional<std::size_t> take_surplus();

 private:
  struct Kept {
    std::uint64_t rank;
    std::uint64_t bytes;
  };
  static constexpr std::uint64_t unranked = UINT64_MAX;

  SampleLimit limit_;
  std::multimap<std::uint64_t, std::uint64_t> ranks_ahead_;  ///< By packet. The least is the best
  std::uint64_t packet_ = 0;
  std::uint64_t rank_ = unranked;  ///< Of the frames in that packet
  bool is_met_ = false;
  std::uint64_t best_dropped_ = unranked;
  std::vector<Kept> kept_;
};

}  // namespace vkbench::vp9
