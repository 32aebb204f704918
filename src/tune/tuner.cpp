#include "tune/tuner.hpp"

#include <fmt/core.h>

#include "analysis/ranking/shortlist.hpp"
#include "analysis/roofline/roofline.hpp"
#include "tune/confirmation.hpp"
#include "tune/searcher.hpp"
#include "tune/summary.hpp"

namespace vkbench::tune {
namespace {

using HostClock = std::chrono::steady_clock;

Fate fate_of(const worker::Death& death) {
  if (!death.hung) return Fate::crashed;
  return death.external == os::ExternalCode::driver ? Fate::hung : Fate::uncompiled;
}

class SizeSearch {
 public:
  SizeSearch(const Task& task, std::size_t size, Goal goal, Records& records,
             const Observer& observer)
      : task_(&task),
        stint_{size, goal, records.logs(), false, {}},
        records_(&records),
        observer_(&observer),
        label_(task.space->at(lattice().members.front()).label) {}

  Search::End run() {
    // Even with nothing left to try, the first worker must see that the device is the same.
    if (stint_.size == 0) run_worker();
    for (;; run_worker())
      if (const auto end = stint_.goal.reached(lattice(), log(), *task_->interrupted)) return *end;
  }

 private:
  const Lattice& lattice() const { return task_->space->sizes()[stint_.size]; }
  const TrialLog& log() const { return records_->logs()[stint_.size]; }

  void note(const Entry& entry) {
    records_->add(entry);
    const std::optional<TrialLog::Timed> best = log().best();
    SearchStatus status{label_, log().tried(), lattice().members.size()};
    for (const auto& [fate, failures] : log().failures()) status.failed += failures.count;
    if (best) status.best = {task_->space->at(best->point).variant, best->ns};
    status.has_gained = best && log().unrankable().empty() &&
                        std::holds_alternative<Trial>(entry) && log().since_gain() == 0;
    observer_->searching(status);
  }

  void run_worker() {
    const std::size_t tried_before = log().tried();
    stint_.checks_manifest = !records_->manifest_is_checked();
    const std::optional<worker::Death> death =
        worker::listen_to_worker([this](const worker::Send& send) { search(*task_, stint_, send); },
                                 [this](std::string_view line) { note(entry_in(line).value()); },
                                 task_->settings.timeout, *task_->interrupted);
    if (*task_->interrupted) return;
    if (death && death->suspects.size() > 1) {
      std::ranges::copy(death->suspects, std::back_inserter(stint_.suspects));
    } else if (death && !death->suspects.empty()) {
      note(Trial{static_cast<Point>(death->suspects.front()), fate_of(*death), 0, death->cause});
    } else if (log().tried() == tried_before &&
               (death || !stint_.goal.reached(lattice(), log(), false))) {
      throw DeviceError(
          death ? death->cause
                : "the driver ended the worker process; try --validate or another driver");
    }
  }

  const Task* task_;
  Stint stint_;
  Records* records_;
  const Observer* observer_;
  std::string label_;
};

/// Each size gets an equal share of what is left, after some is set aside for the finals.
std::vector<Search::End> search_each_size(const Task& task, Records& records,
                                          const Observer& observer) {
  const std::size_t sizes = task.space->sizes().size();
  const Nanoseconds budget = task.budget.value_or(Nanoseconds{});
  const Nanoseconds for_confirmation =
      std::min<Nanoseconds>(budget / 4, std::chrono::seconds(10 * sizes));
  const auto end = HostClock::now() + budget - for_confirmation;
  std::vector<Search::End> ends;
  for (std::size_t size = 0; size < sizes; ++size) {
    Goal goal{std::nullopt, !task.budget && !task.exhaustive};
    if (const auto now = HostClock::now(); task.budget)
      goal.deadline = now + std::chrono::duration_cast<HostClock::duration>(
                                (end - now) / static_cast<double>(sizes - size));
    ends.push_back(SizeSearch(task, size, goal, records, observer).run());
  }
  return ends;
}

}  // namespace

std::optional<Run> tune(const Task& task, const Observer& observer) {
  const Space& space = *task.space;
  Records records(task);
  const std::vector<Search::End> ends = search_each_size(task, records, observer);
  if (*task.interrupted && records.logs().front().tried() == 0) return std::nullopt;
  if (*task.interrupted) observer.interrupted();
  auto [shortlist, run] = confirm(task, records, observer.confirming);

  analysis::place_on_roofline(run.results);
  for (std::size_t size = 0; size < ends.size(); ++size) {
    Search& search =
        run.searches.emplace_back(summarise(space, size, records.logs()[size], ends[size]));
    analysis::name_the_winner(search, run);
    for (const Point point : shortlist)
      if (space.size_of(point) == size && space.at(point).variant == search.winner)
        search.lines = lines_to_paste(space, point);
  }
  std::ranges::move(analysis::search_verdicts(run, probe_name), std::back_inserter(run.verdicts));
  if (const std::optional<std::string> file = records.changed_file())
    run.warnings.push_back(fmt::format(
        "'{}' changed during the search, so the finalists may have been badly chosen; run it again",
        *file));
  return std::move(run);
}

}  // namespace vkbench::tune
