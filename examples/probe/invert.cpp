#include <algorithm>

#include "probes/probes.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

Case invert_case(std::uint64_t count, std::uint64_t seed) {
  const Data words = Data::random(count * sizeof(std::uint32_t), seed);
  const Data inverted(words.size(), [=](std::span<std::byte> right) {
    std::ranges::transform(*words.load(), right.begin(), std::bit_not<>());
  });
  return {.variant = "plain",
          .params = {{"count", count}},
          .bytes = 2 * words.size(),
          .items = count,
          .item = "word",
          .prepare =
              [=](Bench& bench) {
                const std::uint32_t size = bench.device().fit_workgroup(256);
                bench.commands().dispatch(
                    {.shader = shaders::invert,
                     .groups = ceil_div(count, size),
                     .workgroup_size = size,
                     .buffers = {bench.input(words), bench.output({.expected = inverted})},
                     .push = {static_cast<std::uint32_t>(count)}});
              },
          .axes = {{"count", CaseAxis::Kind::size, count, count_label(count)}}};
}

std::vector<Case> invert_cases(const Arguments& arguments, const DeviceInfo& /*device*/) {
  std::vector<Case> cases;
  for (const std::uint64_t count : arguments.numbers("count"))
    cases.push_back(invert_case(count, arguments.seed()));
  return cases;
}

}  // namespace

Probe invert() {
  return {.name = "invert",
          .summary = "Flips every bit of a buffer",
          .examples = {"vkbench invert --count 1000,2^20"},
          .options = {{.name = "count", .help = "Words", .fallback = "2^20", .max = 1 << 28}},
          .cases = invert_cases};
}

}  // namespace vkbench::probes
