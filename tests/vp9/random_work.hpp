#pragma once

#include <random>

#include "probes/vp9/decoder/work.hpp"

// VP9 work that reaches what clips seldom do: every type and filter, and pixels and limits at their
// extremes.
namespace vkbench::vp9 {

class RandomWork {
 public:
  /// Each adds an item to `frame`. Transforms keep within 16 bits.
  void add_transform(FrameWork<Transform>& frame, std::uint8_t side, bool lossless);
  void add_edge(FrameWork<Edge>& frame, std::uint8_t width, Edge::Direction direction);
  void add_prediction(FrameWork<Prediction>& frame);

 private:
  int below(int limit) { return static_cast<int>(dice_() % static_cast<unsigned>(limit)); }
  void add_noise(std::vector<std::uint8_t>& bytes, std::uint32_t count);

  std::mt19937_64 dice_{1};
};

}  // namespace vkbench::vp9
