#include "tune/tuner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/ranking/shortlist.hpp"
#include "analysis/roofline/roofline.hpp"
#include "base/encoding.hpp"
#include "base/plain_text.hpp"
#include "os/signals.hpp"
#include "stats/statistics.hpp"
#include "tune/across_sizes.hpp"
#include "tune/confirmation.hpp"
#include "worker/supervisor.hpp"

namespace vkbench::tune {
namespace {

using HostClock = std::chrono::steady_clock;

Fate fate_of(const worker::Failure& failure) {
  if (failure.kind != worker::Failure::Kind::hang) return Fate::crashed;
  return failure.external == os::ExternalCode::driver ? Fate::hung : Fate::uncompiled;
}

/// The parent's side of the search of one size. It records each trial, and each worker's death.
class SizeSearch final : public worker::Assignment {
 public:
  SizeSearch(const Tunable& tunable, const Lattice& lattice, SearchJob job, Records& records,
             const Observer& observer)
      : tunable_(&tunable),
        lattice_(&lattice),
        job_(std::move(job)),
        records_(&records),
        observer_(&observer) {}

  Search::End end() const { return end_.value(); }

  std::optional<worker::Job> next_job() override {
    // Even with nothing left to try, the first worker must see that the device is the same.
    if (tried_before_ || job_.size > 0)
      end_ = job_.goal.reached(*lattice_, log(), os::interruption());
    if (end_) return std::nullopt;
    tried_before_ = log().tried();
    SearchJob next = job_;
    next.logs = records_->logs();
    next.needs_check = !records_->is_checked();
    return worker::Job{to_bytes(TuneJob(std::move(next)))};
  }

  void receive(worker::Message& message) override {
    note(entry_in(std::get<std::string>(message)).value());
  }

  void worker_ended(const std::optional<worker::Failure>& failure) override {
    if (failure && failure->kind == worker::Failure::Kind::exception) failure->raise();
    if (os::interruption()) return;
    const worker::Failure death = failure.value_or(worker::Failure{});
    if (death.suspects.size() > 1)
      std::ranges::copy(death.suspects, std::back_inserter(job_.suspects));
    else if (!death.suspects.empty())
      note(Trial{static_cast<Point>(death.suspects.front()), fate_of(death), 0, death.cause});
    else if (log().tried() == tried_before_ &&
             (failure || !job_.goal.reached(*lattice_, log(), false)))
      death.raise();
  }

 private:
  const TrialLog& log() const { return records_->logs()[job_.size]; }

  void note(const Entry& entry) {
    records_->add(entry);
    const std::optional<TrialLog::Timed> best = log().best();
    SearchStatus status{label_, log().tried(), lattice_->members.size()};
    for (const auto& [fate, failures] : log().failures()) status.failed += failures.count;
    if (best) status.best = {tunable_->name_at(best->point).variant, best->ns};
    status.has_gained = best && log().unrankable().empty() &&
                        std::holds_alternative<Trial>(entry) && log().since_gain() == 0;
    observer_->searching(status);
  }

  const Tunable* tunable_;
  const Lattice* lattice_;
  SearchJob job_;
  Records* records_;
  const Observer* observer_;
  std::string label_ = tunable_->name_at(lattice_->members.front()).label;
  std::optional<std::size_t> tried_before_;  ///< When the latest worker started
  std::optional<Search::End> end_;
};

/// An equal share of the time that is left, for the first of so many `sizes`.
HostClock::time_point share_until(std::chrono::time_point<HostClock, Nanoseconds> end,
                                  std::size_t sizes) {
  const auto now = HostClock::now();
  return now +
         std::chrono::duration_cast<HostClock::duration>((end - now) / static_cast<double>(sizes));
}

/// Some of a budget is set aside for the other sizes' leaders, and for the confirmation run.
Goal goal_for(const Task& task, HostClock::time_point start, std::size_t size, std::size_t sizes) {
  if (!task.budget) return {std::nullopt, !task.exhaustive};
  const auto reserve = std::min<Nanoseconds>(*task.budget / 4, std::chrono::seconds(10 * sizes));
  return {share_until(start + *task.budget - reserve, sizes - size), false};
}

SearchedSetting effects_of(const Space::Choice& choice, const TrialLog& log) {
  const Axis& list = choice.axis;
  std::vector<std::vector<double>> by_value(list.values.size());
  for (const auto& [point, ns] : log.times_ns())
    if (ns) by_value[choice.dimension.digit(point)].push_back(*ns);
  SearchedSetting setting{list.name, {}};
  for (const std::vector<double>& times_ns : by_value) {
    SettingEffect effect{list.values[setting.values.size()], times_ns.size()};
    if (!times_ns.empty()) {
      effect.best_ns = std::ranges::min(times_ns);
      effect.typical_ns = median(times_ns);
    }
    setting.values.push_back(std::move(effect));
  }
  return setting;
}

/// The account of one size, but for what the confirmation run decides.
Search summarise(const Tunable& tunable, const Space& space, std::size_t size, const TrialLog& log,
                 Search::End end) {
  const std::vector<Point>& members = space.sizes()[size].members;
  const Tunable::Name first = tunable.name_at(members.front());
  Search search{.label = first.label,
                .combinations = members.size(),
                .tried = log.tried(),
                .end = end,
                .first = first.variant,
                .built_in = tunable.is_built_in()};
  for (const auto& [fate, failures] : log.failures())
    search.dropouts.push_back({fate, failures.count, tunable.name_at(failures.first.point).variant,
                               on_one_line(failures.first.reason)});
  for (const Space::Choice& choice : space.choices())
    search.settings.push_back(effects_of(choice, log));
  return search;
}

}  // namespace

std::optional<Run> tune(const Task& task, const Observer& observer) {
  const Tunable& tunable = *task.tunable;
  const std::vector<Point> points = tunable.points();
  const Space space(tunable, points);
  Records records(task, space);
  std::vector<Search::End> ends;
  const HostClock::time_point start = HostClock::now();
  for (const Lattice& lattice : space.sizes()) {
    const Goal goal = goal_for(task, start, ends.size(), space.sizes().size());
    SizeSearch search(tunable, lattice, {points, ends.size(), goal}, records, observer);
    supervise(search, task.settings.timeout);
    ends.push_back(search.end());
  }
  for (std::size_t size = 0; size < ends.size() && !os::interruption(); ++size) {
    Goal goal{.deadline = {},
              .may_converge = false,
              .only = untried_leaders(space, records.logs(), size)};
    if (goal.only.empty()) continue;
    if (task.budget) goal.deadline = share_until(start + *task.budget, ends.size() - size);
    SizeSearch search(tunable, space.sizes()[size], {points, size, goal}, records, observer);
    supervise(search, task.settings.timeout);
  }
  if (os::interruption() && records.logs().front().tried() == 0) return std::nullopt;
  if (os::interruption()) observer.interrupted();
  auto [shortlist, run] = confirm(task, space, records);

  analysis::place_on_roofline(run.results);
  for (std::size_t size = 0; size < ends.size(); ++size) {
    Search& search = run.searches.emplace_back(
        summarise(tunable, space, size, records.logs()[size], ends[size]));
    analysis::name_the_winner(search, run);
    for (const Point point : shortlist)
      if (space.size_of(point) == size && tunable.name_at(point).variant == search.winner)
        search.lines = tunable.lines_to_paste(point);
  }
  if (!run.interrupted) run.compromise = analysis::best_compromise(run);
  for (const Point point : shortlist)
    if (run.compromise && !tunable.is_built_in() &&
        tunable.name_at(point).variant == run.compromise->variant)
      run.compromise->lines = tunable.lines_to_paste(point);
  std::ranges::move(analysis::search_verdicts(run, probe_name), std::back_inserter(run.verdicts));
  if (const std::optional<std::string> file = records.changed_file())
    run.warnings.push_back(fmt::format(
        "'{}' changed during the search, so the shortlist may have been badly chosen; run it again",
        *file));
  return std::move(run);
}

void work(const Task& task, const worker::Worker& worker,
          const worker::ShowProgress& show_progress) {
  const auto job = from_bytes<TuneJob>(worker.job().details);
  if (const auto* part = std::get_if<SearchJob>(&job)) return search(task, *part, worker);
  worker.run_cases(requests_for(task, std::get<ConfirmationJob>(job)), task.settings,
                   show_progress);
}

}  // namespace vkbench::tune
