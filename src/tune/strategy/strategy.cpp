#include "tune/strategy/strategy.hpp"

#include <cmath>

namespace vkbench::tune {
namespace {

constexpr std::size_t always_tried_whole = 256;
constexpr std::size_t trials_by_chance = 24;
constexpr std::size_t one_by_chance_in = 10;
constexpr std::size_t most_observations = 1024;
constexpr std::size_t candidates_by_chance = 4096;
constexpr std::size_t leaders_varied = 16;
constexpr double optimism = 2;  // In standard deviations

}  // namespace

bool has_converged(const Lattice& lattice, const TrialLog& log) {
  const auto members = static_cast<double>(lattice.members.size());
  return lattice.members.size() > always_tried_whole && log.best() &&
         static_cast<double>(log.since_gain()) >= std::max(100.0, 10 * std::cbrt(members));
}

Strategy::Strategy(const Lattice& lattice, const TrialLog& log, std::vector<Point> openers,
                   std::uint64_t seed)
    : lattice_(&lattice),
      log_(&log),
      random_(seed + log.tried()),
      openers_(openers.rbegin(), openers.rend()),
      shuffled_(lattice.members),
      refresh_at_(trials_by_chance) {
  for (std::size_t left = shuffled_.size(); left > 1; --left)
    std::swap(shuffled_[left - 1], shuffled_[below(left, random_)]);
}

bool Strategy::is_fresh(Point point) const {
  return lattice_->contains(point) && !log_->has(point) && !awaited_.contains(point);
}

std::optional<Point> Strategy::take_fresh(std::vector<Point>& points) const {
  while (!points.empty() && !is_fresh(points.back())) points.pop_back();
  return points.empty() ? std::nullopt : std::optional(points.back());
}

std::optional<Point> Strategy::next() {
  std::erase_if(awaited_, [this](Point point) { return log_->has(point); });
  if (log_->tried() >= refresh_at_) refresh_promising();
  std::optional<Point> point = take_fresh(openers_);
  if (!point && below(one_by_chance_in, random_) != 0) point = take_fresh(promising_);
  if (!point) point = take_fresh(shuffled_);
  if (point) awaited_.insert(*point);
  return point;
}

/// The cost is 0 for the best, and levels off at 1, which is also what a failure costs. Otherwise
/// the trees would be spent on telling the bad from the worse.
std::vector<Observation> Strategy::observations() {
  const std::vector<TrialLog::Timed> fastest = log_->fastest(most_observations / 2);
  std::vector<Observation> seen;
  for (const auto& [point, ns] : log_->times_ns()) {
    const bool is_fast = ns && *ns <= fastest.back().ns;
    if (is_fast || below(log_->tried(), random_) < most_observations / 2)
      seen.push_back({point, ns ? 1 - std::pow(fastest.front().ns / std::max(*ns, 1e-3), 2) : 1});
  }
  return seen;
}

/// Some by chance, and those that are a step or two from the fastest.
std::vector<Point> Strategy::candidates() {
  const std::size_t drawn = std::min(shuffled_.size(), candidates_by_chance);
  std::vector<Point> points;
  points.reserve(drawn);
  for (std::size_t at = below(shuffled_.size(), random_); points.size() < drawn; ++at)
    points.push_back(shuffled_[at % shuffled_.size()]);
  const std::vector<Dimension>& dimensions = lattice_->dimensions;
  const auto nudged = [&](Point point) {
    const Dimension& along = dimensions[below(dimensions.size(), random_)];
    return along.with(point, static_cast<std::uint32_t>(below(along.values, random_)));
  };
  for (const TrialLog::Timed& leader : log_->fastest(leaders_varied))
    for (std::size_t tries = 0; tries < candidates_by_chance / leaders_varied / 2; ++tries)
      points.insert(points.end(), {nudged(leader.point), nudged(nudged(leader.point))});
  std::ranges::sort(points);
  points.erase(std::ranges::unique(points).begin(), points.end());
  std::erase_if(points, [this](Point point) { return !is_fresh(point); });
  return points;
}

void Strategy::refresh_promising() {
  refresh_at_ = log_->tried() + std::max<std::size_t>(log_->tried() / 32, 4);
  if (!log_->best() || shuffled_.empty()) return;
  const Forest forest(lattice_->dimensions, observations(), random_);
  std::vector<std::pair<double, Point>> promising;
  for (const Point point : candidates()) {
    const Forest::Forecast forecast = forest.forecast(point);
    promising.emplace_back(forecast.cost - optimism * forecast.doubt, point);
  }
  std::ranges::sort(promising, std::greater());
  promising_.clear();
  for (const auto& [hope, point] : promising) promising_.push_back(point);
}

}  // namespace vkbench::tune
