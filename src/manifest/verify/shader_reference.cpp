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

/// Two runs hold different elements in one place, so a byte can keep both marks by chance. Only a
/// last run of elements, or a byte of every element before those, is taken to be unwritten.
void keep_only_the_systematic(const Leeway& leeway, std::uint64_t elements,
                              std::vector<bool>& unwritten) {
  const auto is_untouched = [&](std::uint64_t element) {
    const auto first = unwritten.begin() + static_cast<std::ptrdiff_t>(leeway.start_of(element));
    return std::all_of(first, first + static_cast<std::ptrdiff_t>(leeway.element_bytes),
                       std::identity());
  };
  while (elements > 0 && is_untouched(elements - 1)) --elements;
  for (std::uint64_t byte = 0; byte < leeway.element_bytes; ++byte) {
    std::uint64_t first_written = 0;
    while (first_written < elements && unwritten[leeway.start_of(first_written) + byte])
      ++first_written;
    for (std::uint64_t element = 0; first_written < elements && element < elements; ++element)
      unwritten[leeway.start_of(element) + byte] = false;
  }
}

/// Finds the compared bytes that neither run wrote, and gives them the first mark in both.
std::vector<bool> find_unwritten(const ComparedOutput& runs, std::uint64_t elements) {
  const Leeway& leeway = runs.leeway;
  std::vector<bool> unwritten;
  for (std::size_t at = 0; at < runs.actual.size(); ++at) {
    if (runs.expected[at] != first_mark || runs.actual[at] != second_mark) continue;
    unwritten.resize(runs.actual.size());
    unwritten[at] = true;
  }
  if (leeway.order_group && !unwritten.empty())
    keep_only_the_systematic(leeway, elements, unwritten);
  bool has_any = false;
  for (std::size_t at = 0; at < unwritten.size(); ++at) {
    if (!unwritten[at]) continue;
    runs.actual[at] = first_mark;
    unwritten[at] = leeway.ignored_bits(at, elements) != std::byte{0xff};
    has_any = has_any || unwritten[at];
  }
  return has_any ? unwritten : std::vector<bool>{};
}

void require_agreement(const PlannedResource& output, const ComparedOutput& runs,
                       std::uint64_t elements) {
  if (std::memcmp(runs.expected.data(), runs.actual.data(), runs.actual.size()) == 0) return;
  Bytes forgiven(runs.actual.begin(), runs.actual.end());
  forgive(runs.tolerance, runs.reals, 0, runs.expected, forgiven);
  const auto differing = std::ranges::mismatch(forgiven, runs.expected).in1;
  if (differing == forgiven.end()) return;
  if (!runs.leeway.order_group && differs_only_in_order(runs.cut_to(elements)))
    throw UsageError(
        fmt::format("two runs of the reference put the elements of '{}' in different orders. {}",
                    output.name, order_remedy(output)));
  throw UsageError(fmt::format(
      "two runs of the reference differ in '{}', first at byte {}. If it reads that buffer "
      "before writing it, give the buffer `fill = 0`; if it adds reals in no fixed order, give "
      "a tolerance; otherwise look for a race",
      output.name, differing - forgiven.begin()));
}

}  // namespace

std::map<std::string, Computed> ShaderReference::operator()(const Passes& passes) const {
  std::vector<Bytes> first = run(device, starting_from(first_mark, passes));
  std::vector<Bytes> second = run(device, starting_from(second_mark, passes));
  std::vector<const PlannedResource*> planned;
  std::vector<ComparedOutput> runs;
  for (const PlannedResource& each : passes.resources) {
    if (!each.is_output()) continue;
    runs.push_back(compared(each, first[planned.size()], second[planned.size()]));
    planned.push_back(&each);
  }

  std::map<std::string, Computed> outputs;
  for (std::size_t index = 0; index < runs.size(); ++index)
    if (!planned[index]->expected && !planned[index]->content && first[index] != second[index])
      outputs[planned[index]->name].unwritten =
          find_unwritten(runs[index], compared_elements(runs[index], runs));
  if (first != second) conform(runs);
  for (std::size_t index = 0; index < runs.size(); ++index) {
    if (planned[index]->expected) continue;
    if (const auto& length = runs[index].leeway.length;
        length && !planned[length->output]->expected)
      require_room(*planned[index], length->read(first[length->output]));
    require_agreement(*planned[index], runs[index], compared_elements(runs[index], runs));
  }
  for (std::size_t index = 0; index < runs.size(); ++index)
    if (!planned[index]->expected) outputs[planned[index]->name].bytes = std::move(first[index]);
  return outputs;
}

}  // namespace vkbench::manifest
