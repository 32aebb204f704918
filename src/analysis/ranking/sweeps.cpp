#include "analysis/ranking/sweeps.hpp"

#include <algorithm>

#include "base/group_by.hpp"
#include "results/axes.hpp"

namespace vkbench::analysis {
namespace {

std::vector<Sweep> find_sweeps(std::span<const Result* const> results,
                               bool (*changes)(const CaseAxis&)) {
  std::vector<const Result*> timed;
  std::ranges::copy_if(results, std::back_inserter(timed), [](const Result* result) {
    return result->time && result->time->summary.median_ns > 0;
  });
  const auto name_of = [&](const Result* result) {
    CaseAxes fixed = result->axes;
    std::erase_if(fixed, changes);
    const std::string text = axes_text(fixed);
    return text.empty() ? result->variant : result->variant + '/' + text;
  };
  std::vector<Sweep> sweeps;
  for (std::vector<const Result*>& steps : group_by(timed, name_of))
    if (steps.size() > 1) sweeps.push_back({name_of(steps.front()), std::move(steps)});
  return sweeps;
}

std::uint64_t working_set(const Result* result) { return result->time->working_set_bytes; }

}  // namespace

std::vector<Sweep> size_sweeps(std::span<const Result* const> results) {
  std::vector<Sweep> sweeps =
      find_sweeps(results, [](const CaseAxis& axis) { return axis.kind == CaseAxis::Kind::size; });
  for (Sweep& sweep : sweeps) {
    std::erase_if(sweep.steps, [](const Result* step) { return working_set(step) == 0; });
    std::ranges::sort(sweep.steps, {}, working_set);
  }
  std::erase_if(sweeps, [](const Sweep& sweep) {
    return sweep.steps.empty() ||
           working_set(sweep.steps.front()) == working_set(sweep.steps.back());
  });
  return sweeps;
}

std::vector<Sweep> variant_sweeps(std::span<const Result* const> results) {
  std::vector<Sweep> sweeps = find_sweeps(results, [](const CaseAxis& axis) { return !axis.job; });
  for (Sweep& sweep : sweeps) sweep.name = sweep.steps.front()->variant;
  // A case alone and the same case beside other work are no steps of a sweep.
  std::erase_if(sweeps, [](const Sweep& sweep) {
    return is_contended(*sweep.steps[1]) && !is_contended(*sweep.steps[0]);
  });
  return sweeps;
}

}  // namespace vkbench::analysis
