// A probe with a setting, of whose values one gives a wrong answer and one fits no device.
#include <algorithm>

#include "shaders.hpp"
#include "vkbench/probe.hpp"

namespace vkbench::probes {
namespace {

Case shaped_case(std::uint64_t count) {
  const auto prepare = [=](Bench& bench) {
    const std::uint32_t size = bench.setting("size").value_or(10);
    const Data words = Data::random(4 * count, 1);
    const Data inverted(words.size(), [=](std::span<std::byte> right) {
      std::ranges::transform(*words.load(), right.begin(), std::bit_not<>());
    });
    // A size that does not divide the count leaves the last words unwritten.
    bench.commands().dispatch({.shader = shaders::invert,
                               .groups = std::max<std::uint64_t>(count / size, 1),
                               .workgroup_size = size,
                               .buffers = {bench.input(words), bench.output({inverted})},
                               .push = {static_cast<std::uint32_t>(count)}});
  };
  const std::string text = std::to_string(count);
  return {.variant = "tuned",
          .prepare = prepare,
          .axes = {{"count", CaseAxis::Kind::size, count, text}},
          .tunable_job = TypedOptions{{"count", text}}};
}

}  // namespace

Probe shaped() {
  return {.name = "shaped",
          .summary = "Inverts words",
          .options = {{.name = "count", .help = "Words", .fallback = "1000,3000"},
                      {.name = "size",
                       .help = "Of a workgroup",
                       .setting = {{"wg", "48,20,100,2^20"}}}},
          .cases = [](const Arguments& arguments, const DeviceInfo& /*device*/) {
            std::vector<Case> cases;
            std::ranges::transform(arguments.numbers("count"), std::back_inserter(cases),
                                   shaped_case);
            return cases;
          }};
}

}  // namespace vkbench::probes
