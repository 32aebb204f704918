#include <gtest/gtest.h>

#include <cmath>

#include "tune/strategy/strategy.hpp"

namespace vkbench::tune {
namespace {

/// Every point but each seventh, so that it has holes as `where` makes them.
Lattice lattice_of(std::size_t dimensions, std::uint32_t values) {
  Lattice lattice;
  std::uint32_t points = 1;
  for (; lattice.dimensions.size() < dimensions; points *= values)
    lattice.dimensions.push_back({points, values});
  for (Point point = 0; point < points; ++point)
    if (point % 7 != 6) lattice.members.push_back(point);
  return lattice;
}

/// The first two settings matter most and only together, and some combinations are wrong.
Trial made_up_trial(const Lattice& lattice, Point point) {
  const auto digit = [&](std::size_t at) { return 1.0 * lattice.dimensions[at].digit(point); };
  if (digit(2) == 0) return {point, Fate::wrong};
  return {point, Fate::timed,
          100 + 20 * std::abs(digit(0) + digit(1) - 5) + 8 * std::abs(digit(0) - digit(2)) +
              5 * std::abs(digit(3) - 2) + 3 * digit(4)};
}

TEST(Strategy, FindsTheBestInASmallPartOfALargeSpace) {
  const Lattice lattice = lattice_of(6, 5);
  for (const std::uint64_t seed : {1, 2}) {
    TrialLog log;
    Strategy strategy(lattice, log, {}, seed);
    while (!has_converged(lattice, log)) log.add(made_up_trial(lattice, strategy.next().value()));
    EXPECT_EQ(log.best().value().ns, 100) << seed;
    EXPECT_LT(log.tried(), lattice.members.size() / 20) << seed;
  }
}

TEST(Strategy, GivesEachMemberOnceThoughTrialsComeLate) {
  const Lattice lattice = lattice_of(5, 3);
  TrialLog log;
  log.add(made_up_trial(lattice, 0));
  Strategy strategy(lattice, log, {6, 0, 40}, 1);
  std::vector<Point> given{0};
  while (const std::optional<Point> point = strategy.next()) {
    given.push_back(*point);
    if (given.size() > 8) log.add(made_up_trial(lattice, given[given.size() - 8]));
    EXPECT_FALSE(has_converged(lattice, log));
  }
  EXPECT_EQ(given[1], 40U);
  std::ranges::sort(given);
  EXPECT_EQ(given, lattice.members);
}

TEST(TrialLog, ALaterFailureTakesATimeAwayForGood) {
  TrialLog log;
  for (const Trial& trial : {Trial{1, Fate::timed, 10}, Trial{2, Fate::timed, 20},
                             Trial{1, Fate::wrong}, Trial{1, Fate::timed, 5}})
    log.add(trial);
  EXPECT_EQ(log.best().value().point, 2U);
  EXPECT_EQ(log.fastest(8).size(), 1U);
  EXPECT_EQ(log.failures().at(Fate::wrong).count, 1U);
}

}  // namespace
}  // namespace vkbench::tune
