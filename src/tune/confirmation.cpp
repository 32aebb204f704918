#include "tune/confirmation.hpp"

#include "analysis/ranking/shortlist.hpp"
#include "manifest/probe.hpp"
#include "tune/ceilings.hpp"

namespace vkbench::tune {
namespace {

using std::chrono::milliseconds;

constexpr std::size_t longest_shortlist = 8;
constexpr std::size_t most_attempts = 8;

/// In order.
std::vector<Point> choose_shortlist(const Space& space, const Records& records, bool hurried) {
  std::set<Point> points;
  for (std::size_t size = 0; size < space.sizes().size(); ++size) {
    const TrialLog& log = records.logs()[size];
    // The finals then give the verdict on these two, as they give every other.
    if (const std::vector<Point> pair = log.unrankable(); !pair.empty()) {
      points.insert(pair.begin(), pair.end());
      continue;
    }
    for (const TrialLog::Timed& timed : log.fastest(hurried ? 1 : longest_shortlist))
      if (timed.ns <= log.best()->ns * clear_loser) points.insert(timed.point);
    if (const Point first = space.sizes()[size].members.front();
        log.has(first) && log.times_ns().at(first))
      points.insert(first);
  }
  return {points.begin(), points.end()};
}

std::vector<harness::Request> requests_for(const Task& task, std::span<const Point> shortlist,
                                           bool hurried) {
  const manifest::Manifest& manifest = task.space->manifest();
  const manifest::Services services = task.make_services();
  manifest::Modules modules;
  std::vector<manifest::Plan> plans;
  for (const Point point : shortlist)
    plans.push_back(make_plan({&manifest, services.seed, services.runner.get(), &modules},
                              task.space->at(point)));

  harness::PairedSampling paired{
      .undecided = std::bind_front(analysis::undecided_candidates, longest_shortlist + 1),
      .budget = hurried ? milliseconds(300) : task.confirmation_budget,
      .known_to_compile = true};
  const Probe probe = probe_of(probe_name, {{manifest, plans, true}}, services);
  std::vector<harness::Request> requests{
      {probe, {{}, {}, services.seed}, {}, false, std::move(paired)}};
  if (!hurried)
    std::ranges::move(
        ceilings_for(plans, manifest.throughput.arithmetic, task.ceilings, task.settings),
        std::back_inserter(requests));
  return requests;
}

/// Those that failed leave the run, so that nothing can rank them.
void strike_out_failures(const Space& space, Confirmation& finals, Records& records) {
  std::vector<Result>& results = finals.run.results;
  for (const Point point : finals.shortlist) {
    const manifest::Combination candidate = space.at(point);
    const auto result = std::ranges::find_if(results, [&](const Result& each) {
      return each.label == candidate.label && each.variant == candidate.variant;
    });
    if (result == results.end() || result->passed() ||
        (finals.run.interrupted && !result->failed()))
      continue;
    records.add(trial_of(point, *result));
    results.erase(result);
  }
}

}  // namespace

Confirmation confirm(const Task& task, Records& records,
                     const worker::ShowProgress& show_progress) {
  bool hurried = false;
  for (std::size_t attempt = 1;; ++attempt) {
    hurried = task.interrupted->exchange(false) || hurried;
    const std::vector<Point> shortlist = choose_shortlist(*task.space, records, hurried);
    std::optional<worker::RunReport> report =
        worker::supervise({[&] { return requests_for(task, shortlist, hurried); }, task.settings,
                           task.interrupted, show_progress});
    if (!report) continue;
    Confirmation finals{shortlist, std::move(report->run)};
    strike_out_failures(*task.space, finals, records);
    if (*task.interrupted) continue;
    finals.run.interrupted = hurried;
    if (attempt >= most_attempts ||
        std::ranges::includes(shortlist, choose_shortlist(*task.space, records, hurried)))
      return finals;
  }
}

}  // namespace vkbench::tune
