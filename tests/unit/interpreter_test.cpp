#include "interpreter/interpreter.hpp"

#include <gtest/gtest.h>

#include "interpreter/device.hpp"
#include "interpreter/workgroup_order.hpp"
#include "program/build.hpp"
#include "shaders.hpp"

namespace vkbench::interpreter {
namespace {

/// Two copies, of which the second reads what the first wrote.
std::vector<Defect> defects_of_two_copies(Order order) {
  const auto prepare = [order](Bench& bench) {
    const Data data = Data::random(64, 1);
    const Buffer middle = bench.scratch(data.size());
    const auto copy = [](Buffer from, Buffer to) {
      return Dispatch{
          .shader = shaders::memcpy, .workgroup_size = 4, .buffers = {from, to}, .push = {64}};
    };
    bench.commands().dispatch(copy(bench.input(data), middle));
    bench.commands().dispatch(copy(middle, bench.output({.expected = data})), order);
  };
  return interpret(program::build(prepare, device_info()), {}).defects;
}

TEST(Interpreter, DispatchesRaceOnlyWithNoBarrierBetween) {
  EXPECT_TRUE(defects_of_two_copies(Order::after_barrier).empty());
  const std::vector<Defect> defects = defects_of_two_copies(Order::overlapping);
  ASSERT_EQ(defects.size(), 1);
  EXPECT_EQ(defects[0].kind, DefectKind::race);
  EXPECT_NE(defects[0].message.find("No barrier lies between the two dispatches"),
            std::string::npos);
}

TEST(Interpreter, ASampleBeginsWithTheEndsAndGivesEachWorkgroupOnce) {
  WorkgroupOrder order({.pipeline = nullptr, .grid = {100, 50, 1}, .groups = 5000}, true);
  std::vector<std::uint64_t> all;
  while (const std::optional<std::uint64_t> next = order.next()) all.push_back(*next);
  ASSERT_EQ(all.size(), 5000);
  EXPECT_EQ(std::set(all.begin(), all.end()).size(), 5000);
  EXPECT_EQ(std::vector(all.begin(), all.begin() + 4),
            (std::vector<std::uint64_t>{0, 4999, 1, 100}));
  for (const std::uint64_t early : {99, 4900, 50, 2500, 2550})
    EXPECT_LT(std::ranges::find(all, early) - all.begin(), 16) << early;
}

}  // namespace
}  // namespace vkbench::interpreter
