#include <cmath>

#include "analysis/findings.hpp"
#include "analysis/roofline/memory_curve.hpp"
#include "analysis/roofline/roofline.hpp"
#include "base/group_by.hpp"
#include "report/answers/parts.hpp"
#include "report/summary.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

Fact duration_fact(std::string name, double ns) {
  return {std::move(name), format_duration(ns), 1 / ns};
}

Fact rate_fact(std::string name, const Rate& rate) {
  return {std::move(name), format_rate(rate), rate.per_second};
}

std::string size_text(double bytes) {
  return format_size(static_cast<std::uint64_t>(std::clamp(bytes, 0.0, 0x1p63)));
}

void add_launch_facts(std::vector<Fact>& facts, std::span<const Result> results) {
  double round_trip_ns = HUGE_VAL;
  double on_device_ns = HUGE_VAL;
  double batched_ns = HUGE_VAL;
  for (const Result& result : results) {
    if (result.role != CaseRole::launch_cost || !result.time) continue;
    double& least_ns = launches_in(result) > 1 ? batched_ns : round_trip_ns;
    least_ns = std::min(least_ns, result.time->end_to_end_ns());
    if (result.time->clock == Clock::device) on_device_ns = result.time->summary.median_ns;
  }
  for (const auto& [name, ns] : {std::pair{"launch, round trip", round_trip_ns},
                                 {"launch, on the device", on_device_ns},
                                 {"launch, in a batch", batched_ns}})
    if (ns < HUGE_VAL) facts.push_back(duration_fact(name, ns));
}

void add_memory_facts(std::vector<Fact>& facts, std::span<const Result> results) {
  const std::map<double, double> roof = analysis::bandwidth_roof(results);
  if (!roof.empty()) {
    const auto largest = std::prev(roof.end());
    const auto best = std::ranges::max_element(roof, {}, [](auto& step) { return step.second; });
    facts.push_back(rate_fact("memory, " + size_text(largest->first), {largest->second, "B"}));
    if (best != largest) facts.push_back(rate_fact("fastest cache", {best->second, "B"}));
  }
  const Result* farthest = nullptr;
  for (const Result& result : results) {
    const std::optional<Rate> rate = rate_of(result, &Throughput::bytes_per_s);
    if (rate && result.role == CaseRole::shared_memory_ceiling)
      facts.push_back(rate_fact("shared memory", *rate));
    if (result.role == CaseRole::latency && result.time &&
        (farthest == nullptr || analysis::curve_size(result) > analysis::curve_size(*farthest)))
      farthest = &result;
  }
  if (farthest != nullptr)
    facts.push_back(duration_fact("latency, " + size_text(analysis::curve_size(*farthest)),
                                  farthest->time->summary.median_ns));
}

Table levels_table(std::span<const Verdict> verdicts) {
  Table table{{{"level", Align::left}, {"from"}, {"to"}, {"latency"}}};
  for (const Verdict& verdict : verdicts)
    for (const auto& [from, to, ns] :
         std::get<std::vector<findings::LatencyLevel>>(verdict.finding->facts))
      table.rows.push_back({{{std::to_string(table.rows.size() + 1)},
                             {format_size(from)},
                             {format_size(to)},
                             {format_duration(ns), Style::bold}}});
  return table;
}

}  // namespace

std::vector<Fact> limit_facts(std::span<const Result> results) {
  std::vector<Fact> facts;
  add_launch_facts(facts, results);
  add_memory_facts(facts, results);
  for (const Result& result : results) {
    // A transfer that counts items or operations has a kernel between its copies.
    const std::optional<Rate> bytes = rate_of(result, &Throughput::bytes_per_s);
    if (bytes && result.role == CaseRole::transfer && !result.throughput->items_per_s &&
        !result.throughput->operations_per_s)
      facts.push_back(rate_fact(
          result.variant + ", " + size_text(axis_number(result.axes, CaseAxis::Kind::size)),
          *bytes));
  }
  for (const Result& result : results)
    if (const std::optional<Rate> rate = rate_of(result, &Throughput::operations_per_s);
        rate && result.role == CaseRole::arithmetic_ceiling)
      facts.push_back(rate_fact(result.variant, *rate));
  return facts;
}

void add_limits(AnswerList& list, std::span<const Result> results) {
  std::vector<Verdict> levels;
  for (const std::span<const Result> of_probe : results_by_probe(results))
    std::ranges::move(analysis::latency_levels(of_probe), std::back_inserter(levels));
  list.cover(levels);

  const auto is_a_limit = [](const Result& result) {
    return analysis::is_ceiling(result) || result.role == CaseRole::launch_cost;
  };
  if (!is_survey(results) && !std::ranges::all_of(results, is_a_limit)) return;
  Answer answer{.headline = "The device's limits", .facts = limit_facts(results)};
  if (answer.facts.empty()) return;
  list.answers.push_back(std::move(answer));
  if (!levels.empty() && !is_survey(results))
    list.answers.push_back({.headline = "Levels of cache and memory, where latency is flat",
                            .table = levels_table(levels)});
}

}  // namespace vkbench::report
