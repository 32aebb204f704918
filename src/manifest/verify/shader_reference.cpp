#include <fmt/core.h>

#include "data/closeness.hpp"
#include "manifest/plan/declare.hpp"
#include "manifest/verify/reference.hpp"

namespace vkbench::manifest {
namespace {

// With no content, an output starts as each of these in turn. A byte that keeps both is unwritten.
constexpr std::byte first_mark{0xa5};
constexpr std::byte second_mark{0x5a};

Prepare starting_from(std::byte mark, const Passes& passes) {
  return [mark, &passes](Bench& bench) {
    const auto add_marks = [mark](const PlannedResource& planned, program::Resource& output) {
      if (!output.initial)
        output.initial =
            Data(planned.size(), [mark](auto bytes) { std::ranges::fill(bytes, mark); });
    };
    declare(passes, add_marks, bench);
  };
}

Computed reconciled(const PlannedResource& output, const Tolerance& tolerance, Bytes first,
                    Bytes second) {
  if (std::memcmp(first.data(), second.data(), first.size()) == 0) return {std::move(first)};
  std::vector<bool> unwritten;
  for (std::size_t at = 0; !output.content && at < first.size(); ++at) {
    if (first[at] != first_mark || second[at] != second_mark) continue;
    unwritten.resize(first.size());
    unwritten[at] = true;
    second[at] = first_mark;
  }
  forgive(tolerance, real_map(output), 0, first, second);
  if (const auto differing = std::ranges::mismatch(first, second).in1; differing != first.end())
    throw UsageError(fmt::format(
        "two runs of the reference differ in '{}', first at byte {}. If it reads that buffer "
        "before writing it, give the buffer `fill = 0`; if it adds reals in no fixed order, give "
        "a tolerance; otherwise look for a race",
        output.name, differing - first.begin()));
  return {std::move(first), std::move(unwritten)};
}

}  // namespace

std::map<std::string, Computed> ShaderReference::operator()(const Passes& passes) const {
  std::vector<Bytes> first = run(device, starting_from(first_mark, passes));
  std::vector<Bytes> second = run(device, starting_from(second_mark, passes));
  std::map<std::string, Computed> outputs;
  std::size_t index = 0;
  for (const PlannedResource& each : passes.resources) {
    if (!each.is_output()) continue;
    if (!each.expected)
      outputs[each.name] =
          reconciled(each, tolerance, std::move(first[index]), std::move(second[index]));
    ++index;
  }
  return outputs;
}

}  // namespace vkbench::manifest
