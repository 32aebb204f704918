#include "tune/across_sizes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace vkbench::tune {

std::vector<Point> untried_leaders(const Space& space, std::span<const TrialLog> logs,
                                   std::size_t size) {
  constexpr std::size_t leaders_in_all = 24;
  std::set<Point> untried;
  for (const TrialLog& log : logs)
    for (const TrialLog::Timed& leader : log.fastest(ceil_div(leaders_in_all, logs.size())))
      if (const Point point = space.moved_to(size, leader.point);
          space.sizes()[size].contains(point) && !logs[size].has(point))
        untried.insert(point);
  return {untried.begin(), untried.end()};
}

std::vector<Point> best_across_sizes(const Space& space, std::span<const TrialLog> logs,
                                     std::size_t count) {
  const auto sum_of_logarithms = [&](Point point) {
    double sum = 0;
    for (std::size_t size = 0; size < logs.size(); ++size) {
      const auto trial = logs[size].times_ns().find(space.moved_to(size, point));
      if (trial == logs[size].times_ns().end() || !trial->second) return HUGE_VAL;
      sum += std::log(std::max(*trial->second, 1.0));
    }
    return sum;
  };
  std::vector<std::pair<double, Point>> ranked;
  for (const auto& [point, ns] : logs.front().times_ns())
    if (const double sum = sum_of_logarithms(point); sum < HUGE_VAL)
      ranked.emplace_back(sum, point);
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), count));

  std::vector<Point> points;
  for (const auto& [sum, point] : ranked)
    for (std::size_t size = 0; size < logs.size(); ++size)
      points.push_back(space.moved_to(size, point));
  return points;
}

}  // namespace vkbench::tune
