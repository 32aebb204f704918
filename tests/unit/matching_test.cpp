#include "data/matching.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

namespace vkbench {
namespace {

struct Element {
  std::uint32_t id;
  float x;
  float y;
};
using Elements = std::vector<Element>;

bool passes(const Element& right, const Element& given) {
  return right.id == given.id && std::abs(right.x - given.x) <= 1 &&
         std::abs(right.y - given.y) <= 1;
}

Matching match(const Elements& expected, const Elements& actual) {
  ElementArray array{std::as_bytes(std::span(expected)),
                     std::as_bytes(std::span(actual)),
                     Bytes(sizeof(Element)),
                     {std::nullopt, 1.0},
                     {{4, RealFormat::f32}, {8, RealFormat::f32}}};
  std::fill_n(array.exact.begin(), 4, std::byte{0xff});
  return match_elements(std::span(&array, 1), expected.size());
}

bool some_order_passes(const Elements& expected, const Elements& actual) {
  std::vector<std::size_t> order(expected.size());
  std::iota(order.begin(), order.end(), 0);
  const auto at = [&](std::size_t index) { return actual[index]; };
  do {
    if (std::ranges::equal(expected, order, passes, {}, at)) return true;
  } while (std::ranges::next_permutation(order).found);
  return false;
}

TEST(Matching, FindsAnOrderJustWhenOnePasses) {
  EXPECT_TRUE(rc::check([] {
    std::minstd_rand random(*rc::gen::arbitrary<std::uint32_t>());
    const auto below = [&](std::uint32_t end) { return static_cast<float>(random() % end); };
    for (int attempt = 0; attempt < 10; ++attempt) {
      Elements expected(1 + random() % 6);
      for (Element& each : expected) each = {random() % 4 == 0 ? 1U : 0U, below(4), below(4)};
      Elements actual = expected;
      for (Element& each : actual) each = {each.id, each.x + below(3) - 1, each.y + below(3) - 1};
      actual.front().x += below(3);
      std::ranges::shuffle(actual, random);

      const Matching matching = match(expected, actual);
      RC_ASSERT(matching.unmatched.empty() == some_order_passes(expected, actual));
      RC_ASSERT(std::set(matching.sources.begin(), matching.sources.end()).size() == actual.size());
      for (std::uint32_t at = 0; at < expected.size(); ++at)
        RC_ASSERT(std::ranges::count(matching.unmatched, at) == 1 ||
                  passes(expected[at], actual[matching.sources[at]]));
    }
  }));
}

TEST(Matching, PairsACrowdInWhichEachIsNearManyOthers) {
  std::minstd_rand random;
  std::uniform_real_distribution<float> place(0, 40), error(-0.25F, 0.25F);
  Elements expected(20000);
  for (Element& each : expected) each = {0, place(random), place(random)};
  Elements actual = expected;
  for (Element& each : actual) each = {0, each.x + error(random), each.y + error(random)};
  std::ranges::shuffle(actual, random);
  EXPECT_TRUE(match(expected, actual).unmatched.empty());
  actual.back().y = 45;
  EXPECT_FALSE(match(expected, actual).unmatched.empty());
}

}  // namespace
}  // namespace vkbench
