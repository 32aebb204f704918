#include "tune/finals.hpp"

#include "analysis/finals.hpp"
#include "manifest/probe.hpp"
#include "tune/ceilings.hpp"

namespace vkbench::tune {
namespace {

using std::chrono::milliseconds;

constexpr std::size_t most_finalists = 8;
constexpr std::size_t most_attempts = 8;

/// In order.
std::vector<Point> choose_entrants(const Space& space, const Records& records, bool hurried) {
  std::set<Point> points;
  for (std::size_t size = 0; size < space.sizes().size(); ++size) {
    const Ledger& ledger = records.ledgers()[size];
    // The finals then give the verdict on these two, as they give every other.
    if (const std::vector<Point> pair = ledger.unrankable(); !pair.empty()) {
      points.insert(pair.begin(), pair.end());
      continue;
    }
    for (const Ledger::Timed& timed : ledger.fastest(hurried ? 1 : most_finalists))
      if (timed.ns <= ledger.best()->ns * clear_loser) points.insert(timed.point);
    if (const Point first = space.sizes()[size].members.front();
        ledger.has(first) && ledger.times_ns().at(first))
      points.insert(first);
  }
  return {points.begin(), points.end()};
}

std::vector<harness::Request> requests_for(const Task& task, std::span<const Point> entrants,
                                           bool hurried) {
  const manifest::Manifest& manifest = task.space->manifest();
  const manifest::Means means = task.make_means();
  manifest::Modules modules;
  std::vector<manifest::Plan> plans;
  for (const Point point : entrants)
    plans.push_back(
        make_plan({&manifest, means.seed, means.runner.get(), &modules}, task.space->at(point)));

  harness::Contest contest{
      .undecided = std::bind_front(analysis::undecided_finalists, most_finalists + 1),
      .budget = hurried ? milliseconds(300) : task.finals_budget,
      .known_to_compile = true};
  const Probe probe = probe_of(probe_name, {{manifest, plans, true}}, means);
  std::vector<harness::Request> requests{
      {probe, {{}, {}, means.seed}, {}, false, std::move(contest)}};
  if (!hurried)
    std::ranges::move(
        ceilings_for(plans, manifest.throughput.arithmetic, task.ceilings, task.settings),
        std::back_inserter(requests));
  return requests;
}

/// Those that failed leave the run, so that nothing can rank them.
void strike_out_failures(const Space& space, Finals& finals, Records& records) {
  std::vector<Result>& results = finals.run.results;
  for (const Point point : finals.entrants) {
    const manifest::Combination entrant = space.at(point);
    const auto result = std::ranges::find_if(results, [&](const Result& each) {
      return each.label == entrant.label && each.variant == entrant.variant;
    });
    if (result == results.end() || result->passed() ||
        (finals.run.interrupted && !result->failed()))
      continue;
    records.add(trial_of(point, *result));
    results.erase(result);
  }
}

}  // namespace

Finals hold_finals(const Task& task, Records& records, const worker::ShowProgress& show_progress) {
  bool hurried = false;
  for (std::size_t attempt = 1;; ++attempt) {
    hurried = task.interrupted->exchange(false) || hurried;
    const std::vector<Point> entrants = choose_entrants(*task.space, records, hurried);
    std::optional<worker::RunReport> report =
        worker::supervise({[&] { return requests_for(task, entrants, hurried); }, task.settings,
                           task.interrupted, show_progress});
    if (!report) continue;
    Finals finals{entrants, std::move(report->run)};
    strike_out_failures(*task.space, finals, records);
    if (*task.interrupted) continue;
    finals.run.interrupted = hurried;
    if (attempt >= most_attempts ||
        std::ranges::includes(entrants, choose_entrants(*task.space, records, hurried)))
      return finals;
  }
}

}  // namespace vkbench::tune
