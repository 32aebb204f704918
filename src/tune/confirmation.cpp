#include "tune/confirmation.hpp"

#include "analysis/ranking/shortlist.hpp"
#include "analysis/roofline/roofline.hpp"
#include "base/encoding.hpp"
#include "os/signals.hpp"
#include "program/build.hpp"
#include "tune/across_sizes.hpp"
#include "worker/supervisor.hpp"

namespace vkbench::tune {
namespace {

using std::chrono::milliseconds;

constexpr std::size_t longest_shortlist = 8;
constexpr std::size_t most_attempts = 8;

std::vector<Point> choose_shortlist(const Space& space, const Records& records, bool hurried) {
  std::set<Point> points;
  const bool can_rank = std::ranges::all_of(
      records.logs(), [](const TrialLog& log) { return log.unrankable().empty(); });
  const std::size_t compromises = space.sizes().size() > 1 && can_rank && !hurried ? 3 : 0;
  std::ranges::copy(best_across_sizes(space, records.logs(), compromises),
                    std::inserter(points, points.end()));
  for (std::size_t size = 0; size < space.sizes().size(); ++size) {
    const TrialLog& log = records.logs()[size];
    // The confirmation run then gives the verdict on these two, as it gives every other.
    if (const std::vector<Point> pair = log.unrankable(); !pair.empty()) {
      points.insert(pair.begin(), pair.end());
      continue;
    }
    for (const TrialLog::Timed& timed : log.fastest(hurried ? 1 : longest_shortlist - compromises))
      if (timed.ns <= log.best()->ns * clear_loser) points.insert(timed.point);
    if (const Point first = space.sizes()[size].members.front();
        log.has(first) && log.times_ns().at(first))
      points.insert(first);
  }
  return {points.begin(), points.end()};
}

/// The ceilings that these cases need. Empty if none of them counts its work.
std::optional<analysis::Demands> demands_of(std::span<const Case> cases, const DeviceInfo& device,
                                            Cache cache) {
  std::optional<analysis::Demands> demands;
  for (const Case& each : cases) {
    if (each.bytes == 0 && each.arithmetic_operations == 0 && each.items == 0) continue;
    if (!demands) demands = {.cache = each.timing.cache.value_or(cache)};
    std::uint64_t working_set = 0;
    for (const program::Resource& resource : program::build(each.prepare, device).resources) {
      working_set += resource.bytes();
      demands->images = demands->images || resource.image() != nullptr;
    }
    if (each.bytes > 0) demands->working_sets.push_back(working_set);
    if (each.arithmetic_operations > 0) demands->arithmetic = each.arithmetic;
  }
  return demands;
}

/// Takes the combinations that failed out of the run, so that nothing can rank them.
void remove_failures(const Tunable& tunable, Confirmation& confirmed, Records& records) {
  std::vector<Result>& results = confirmed.run.results;
  for (const Point point : confirmed.shortlist) {
    const Tunable::Name candidate = tunable.name_at(point);
    const auto result = std::ranges::find_if(results, [&](const Result& each) {
      return each.label == candidate.label && each.variant == candidate.variant;
    });
    if (result == results.end() || result->passed() ||
        (confirmed.run.interrupted && !result->failed()))
      continue;
    records.add(trial_of(point, *result));
    results.erase(result);
  }
}

}  // namespace

std::vector<harness::Request> requests_for(const Task& task, const ConfirmationJob& job) {
  Probe probe = task.tunable->probe_of(probe_name, job.shortlist);
  // The harness lists the requests' cases in order, so this is known before the ceilings need it.
  const auto demands = std::make_shared<std::optional<analysis::Demands>>();
  if (!job.hurried)
    probe.cases = [&task, demands, all = probe.cases](const Arguments& arguments,
                                                      const DeviceInfo& device) {
      std::vector<Case> cases = all(arguments, device);
      *demands = demands_of(cases, device, task.settings.cache);
      return cases;
    };
  const harness::PairedSampling paired{
      .undecided = std::bind_front(analysis::undecided_candidates, longest_shortlist + 1),
      .budget = job.hurried ? milliseconds(300) : task.confirmation_budget,
      .known_to_compile = true};
  std::vector<harness::Request> requests{{probe, {{}, {}, task.settings.seed}, {}, false, paired}};
  for (Probe ceiling : task.ceilings) {
    ceiling.cases = [demands, all = ceiling.cases](const Arguments& arguments,
                                                   const DeviceInfo& device) {
      return *demands ? analysis::ceilings_for(**demands, all(arguments, device))
                      : std::vector<Case>{};
    };
    requests.push_back({ceiling, {ceiling.options, {}, task.settings.seed}});
  }
  return requests;
}

Confirmation confirm(const Task& task, const Space& space, Records& records) {
  bool hurried = false;
  for (std::size_t attempt = 1;; ++attempt) {
    hurried = os::interruption().exchange(false) || hurried;
    const std::vector<Point> shortlist = choose_shortlist(space, records, hurried);
    std::optional<worker::RunReport> report =
        worker::make_run(task.settings, to_bytes(TuneJob(ConfirmationJob{shortlist, hurried})));
    if (!report) continue;
    Confirmation confirmed{shortlist, std::move(report->run)};
    remove_failures(*task.tunable, confirmed, records);
    if (os::interruption()) continue;
    confirmed.run.interrupted = hurried;
    if (attempt >= most_attempts ||
        std::ranges::includes(shortlist, choose_shortlist(space, records, hurried)))
      return confirmed;
  }
}

}  // namespace vkbench::tune
