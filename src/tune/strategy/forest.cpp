#include "tune/strategy/forest.hpp"

#include <cmath>

namespace vkbench::tune {
namespace {

constexpr std::size_t trees = 32;

double total_cost(std::span<const Observation> seen) {
  double total = 0;
  for (const Observation& each : seen) total += each.cost;
  return total;
}

}  // namespace

Forest::Forest(std::span<const Dimension> dimensions, std::vector<Observation> seen, Random& random)
    : dimensions_(dimensions.begin(), dimensions.end()) {
  while (roots_.size() < trees) {
    roots_.push_back(nodes_.size());
    grow(seen, random);
  }
}

void Forest::grow(std::span<Observation> seen, Random& random) {
  const std::size_t node = nodes_.size();
  nodes_.push_back({total_cost(seen) / static_cast<double>(seen.size())});
  const std::optional<Split> split = best_split(seen, random);
  if (!split) return;
  const auto others = std::ranges::partition(
      seen, [&](const Observation& each) { return split->holds(each.point); });
  grow(seen.first(seen.size() - others.size()), random);
  nodes_[node].split = *split;
  nodes_[node].if_not = nodes_.size();
  grow(others, random);
}

/// The one of a few random splits that explains most of the variance. Empty if none explains any.
std::optional<Forest::Split> Forest::best_split(std::span<const Observation> seen,
                                                Random& random) const {
  const auto count = static_cast<double>(seen.size());
  const double mean = total_cost(seen) / count;
  std::optional<Split> best;
  double most_explained = 1e-12;
  for (std::size_t tries = 0; seen.size() > 1 && tries < dimensions_.size() + 2; ++tries) {
    Split split{dimensions_[below(dimensions_.size(), random)],
                dimensions_[below(dimensions_.size(), random)],
                static_cast<int>(below(3, random)) - 1};
    split.limit =
        split.measure(seen[below(seen.size(), random)].point) - static_cast<int>(below(2, random));
    double excess = 0;
    double yes = 0;
    for (const Observation& each : seen) {
      if (!split.holds(each.point)) continue;
      excess += each.cost - mean;
      ++yes;
    }
    if (yes == 0 || yes == count) continue;
    if (const double explained = excess * excess * count / yes / (count - yes);
        explained > most_explained) {
      most_explained = explained;
      best = split;
    }
  }
  return best;
}

Forest::Forecast Forest::forecast(Point point) const {
  double sum = 0;
  double squares = 0;
  for (std::size_t node : roots_) {
    while (nodes_[node].if_not != 0)
      node = nodes_[node].split.holds(point) ? node + 1 : nodes_[node].if_not;
    sum += nodes_[node].cost;
    squares += nodes_[node].cost * nodes_[node].cost;
  }
  const double mean = sum / trees;
  return {mean, std::sqrt(std::max(squares / trees - mean * mean, 0.0))};
}

}  // namespace vkbench::tune
