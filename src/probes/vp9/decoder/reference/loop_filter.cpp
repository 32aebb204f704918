// Section 8.8.2 of the specification, from the filter masks on.
#include <algorithm>
#include <cstdlib>

#include "probes/vp9/decoder/reference/reference.hpp"

namespace vkbench::vp9 {
namespace {

/// One line of pixels across an edge, which lies between -1 and 0.
struct Crossing {
  std::uint8_t* after_edge;
  std::ptrdiff_t step;

  std::uint8_t& operator[](int at) const { return after_edge[at * step]; }
  /// The greater difference, on either side, between the pixels at two distances from the edge.
  int difference(int far, int near) const {
    const Crossing& x = *this;
    return std::max(std::abs(x[far] - x[near]), std::abs(x[-1 - far] - x[-1 - near]));
  }
  bool is_flat(int reach) const {
    for (int at = 1; at <= reach; ++at)
      if (difference(at, 0) > 1) return false;
    return true;
  }
};

/// A large step is part of the picture.
bool wants_filtering(const Edge& edge, Crossing x) {
  return std::max({x.difference(3, 2), x.difference(2, 1), x.difference(1, 0)}) <=
             edge.inner_limit &&
         std::abs(x[-1] - x[0]) * 2 + std::abs(x[-2] - x[1]) / 2 <= edge.edge_limit;
}

void filter_narrowly(Crossing x, bool high_variance) {
  const auto clamped = [](int value) { return std::clamp(value, -128, 127); };
  const auto add = [x](int at, int amount) {
    x[at] = static_cast<std::uint8_t>(std::clamp(x[at] + amount, 0, 255));
  };
  const int step = clamped((high_variance ? clamped(x[-2] - x[1]) : 0) + 3 * (x[0] - x[-1]));
  const int after = clamped(step + 4) >> 3;
  add(0, -after);
  add(-1, clamped(step + 3) >> 3);
  if (high_variance) return;
  add(1, -((after + 1) >> 1));
  add(-2, (after + 1) >> 1);
}

/// Each pixel becomes the mean of those within `reach` of it, with itself counted twice.
template <int reach>
void filter_widely(Crossing x) {
  std::array<int, 2 * reach> sums{};
  for (int at = -reach; at < reach; ++at) {
    sums[at + reach] = x[at] + reach + 1;
    for (int other = at - reach; other <= at + reach; ++other)
      sums[at + reach] += x[std::clamp(other, -reach - 1, reach)];
  }
  for (int at = -reach; at < reach; ++at)
    x[at] = static_cast<std::uint8_t>(sums[at + reach] / (2 * reach + 2));
}

}  // namespace

void apply(const Edge& edge, Input /*none*/, Pixels pixels) {
  const std::uint32_t half = edge.across() / 2;
  for (std::uint32_t line = 0; line < Edge::length; ++line) {
    const Crossing x = edge.direction == Edge::Direction::horizontal
                           ? Crossing{pixels[half] + line, pixels.pitch}
                           : Crossing{pixels[line] + half, 1};
    if (!wants_filtering(edge, x)) continue;
    if (edge.width == 16 && x.is_flat(7))
      filter_widely<7>(x);
    else if (edge.width >= 8 && x.is_flat(3))
      filter_widely<3>(x);
    else
      filter_narrowly(x, x.difference(1, 0) > edge.variance_limit);
  }
}

}  // namespace vkbench::vp9
