#include "analysis/comparison.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/device_text.hpp"
#include "core/group_by.hpp"
#include "core/names.hpp"
#include "core/statistics.hpp"
#include "vkbench/error.hpp"

namespace vkbench::analysis {
namespace {

constexpr double least_telling_canary = 0.03;

/// One case in one file.
struct Entry {
  const Run* run;
  const Result* result;
  bool is_new;
};

/// One case in all the files of a side.
struct Evidence {
  const Result* passed = nullptr;
  const Result* failed = nullptr;
  const Result* skipped = nullptr;
  bool unverified = false;
  bool on_host_cores = false;
  std::vector<const Time*> times;
  std::vector<double> canaries_ns;
  std::vector<double> busy_shares;

  bool passes() const { return passed != nullptr && failed == nullptr; }
};

void add_entry(Evidence& evidence, const Run& run, const Result& result) {
  (result.passed()   ? evidence.passed
   : result.failed() ? evidence.failed
                     : evidence.skipped) = &result;
  evidence.unverified = evidence.unverified || result.status == Status::unverified;
  if (!result.time || result.time->summary.median_ns < shortest_ns) return;
  evidence.times.push_back(&*result.time);
  evidence.on_host_cores = runs_on_host_cores(result, run.device);
  evidence.busy_shares.push_back(
      result.time->host_was_busy() ? std::min(result.time->host_load, 0.95) : 0);
  for (const Round& round : result.time->rounds)
    for (const std::optional<double>& canary_ns : {round.canary_before_ns, round.canary_after_ns})
      if (round.kept && canary_ns >= shortest_ns) evidence.canaries_ns.push_back(*canary_ns);
}

struct Pairing {
  const Result* first;
  Evidence before{};
  Evidence after{};

  bool timed() const {
    return before.passes() && after.passes() && !before.times.empty() && !after.times.empty();
  }
  bool host_was_busy() const { return median(before.busy_shares) + median(after.busy_shares) > 0; }
};

std::vector<Pairing> pair_by_name(Side before, Side after) {
  std::vector<Entry> entries;
  for (const auto& [side, is_new] : {std::pair{before, false}, {after, true}})
    for (const SavedRun& saved : side)
      for (const Result& result : saved.run.results)
        entries.push_back({&saved.run, &result, is_new});
  std::vector<Pairing> pairings;
  for (const auto& named :
       group_by(entries, [](const Entry& entry) { return entry.result->name; })) {
    Pairing& pairing = pairings.emplace_back(Pairing{named.front().result});
    for (const Entry& entry : named)
      add_entry(entry.is_new ? pairing.after : pairing.before, *entry.run, *entry.result);
  }
  return pairings;
}

/// Something besides the code that may have multiplied the ratio by `factor`.
struct Disturbance {
  double factor = 1;
  std::string cause{};
};

Disturbance host_load(const Pairing& pairing) {
  const double before = median(pairing.before.busy_shares);
  const double after = median(pairing.after.busy_shares);
  const auto amount = [](double share) {
    return share > 0 ? fmt::format("{:.0f}%", 100 * share) : "little";
  };
  return {(1 - before) / (1 - after),
          fmt::format("other processes took {} of the host's cores before and {} now",
                      amount(before), amount(after))};
}

Disturbance clock_change(const Pairing& pairing) {
  if (pairing.before.canaries_ns.empty() || pairing.after.canaries_ns.empty()) return {};
  const double factor = median(pairing.after.canaries_ns) / median(pairing.before.canaries_ns);
  if (std::abs(factor - 1) < least_telling_canary) return {};
  return {factor, fmt::format("the GPU's clock changed: its canary took {:.2f}x as long", factor)};
}

double spread_of(const Pairing& pairing) {
  return process_spread(pairing.before.on_host_cores || pairing.after.on_host_cores,
                        pairing.after.times.front()->clock, pairing.host_was_busy());
}

Outcome classify(const Ratio& ratio, double threshold) {
  const double most = 1 + threshold;
  if (ratio.value > most && ratio.low > 1) return Outcome::slower;
  if (ratio.value < 1 / most && ratio.high < 1) return Outcome::faster;
  return ratio.low >= 1 / most && ratio.high <= most ? Outcome::same : Outcome::inconclusive;
}

bool is_one_measurement(const Pairing& pairing) {
  return std::ranges::equal(pairing.before.times, pairing.after.times,
                            [](const Time* one, const Time* other) {
                              return one->summary.median_ns == other->summary.median_ns &&
                                     one->samples_ns == other->samples_ns;
                            });
}

/// Why a verdict that the times support does not stand. Empty if it does.
std::string objection(const Pairing& pairing, const ComparedCase& compared, double threshold,
                      bool one_device) {
  const Clock old_clock = pairing.before.times.front()->clock;
  const Clock new_clock = pairing.after.times.front()->clock;
  if (old_clock != new_clock && one_device)
    return fmt::format("timed by the {} clock before and the {} clock now", name_of(old_clock),
                       name_of(new_clock));
  if (compared.outcome != Outcome::slower && pairing.after.unverified && !pairing.before.unverified)
    return "verified before, and not now";
  // Load does not slow a CPU row in proportion: a thread that waits for a core holds up the rest
  // for a whole time slice, which can be hundreds of times the work.
  if (pairing.first->on == Processor::cpu && pairing.host_was_busy() &&
      compared.outcome != Outcome::same)
    return "a CPU row, on a busy host: " + host_load(pairing).cause;
  // On a software device the canary is mostly noise, and between devices it means nothing.
  const Disturbance disturbance = pairing.after.on_host_cores ? host_load(pairing)
                                  : one_device                ? clock_change(pairing)
                                                              : Disturbance{};
  if (classify(*compared.ratio / disturbance.factor, threshold) != compared.outcome)
    return disturbance.cause;
  if (compared.outcome == Outcome::inconclusive)
    return "the noise is too wide to tell; give several runs a side, or raise --threshold";
  return "";
}

void judge_times(const Pairing& pairing, const Comparison& comparison, double risk,
                 ComparedCase& compared) {
  const double threshold = comparison.rules.threshold;
  compared.ratio =
      is_one_measurement(pairing)
          ? Ratio{}
          : estimate_ratio(pairing.before.times, pairing.after.times, spread_of(pairing), risk);
  compared.outcome = classify(*compared.ratio, threshold);
  compared.reason = objection(
      pairing, compared, threshold,
      same_device(comparison.before.front().run.device, comparison.after.front().run.device));
  if (!compared.reason.empty()) compared.outcome = Outcome::inconclusive;
}

std::string status_and_reason(const Result& result) {
  return name_of(result.status) + (result.reason.empty() ? "" : ": " + result.reason);
}

std::pair<Outcome, std::string> judge_untimed(const Evidence& before, const Evidence& after) {
  using enum Outcome;
  if (after.failed != nullptr)
    return before.passes()
               ? std::pair{failing, status_and_reason(*after.failed)}
               : std::pair{uncompared, "did not pass before; " + status_and_reason(*after.failed)};
  if (!before.passes())
    return {uncompared, !after.passes()            ? "passes on neither side"
                        : before.failed != nullptr ? "failed before, and passes now"
                                                   : "new"};
  if (!after.passes())
    return {missing,
            after.skipped != nullptr ? status_and_reason(*after.skipped) : "not in the new run"};
  if (before.times.empty()) return {uncompared, "not timed before"};
  return {inconclusive, "timed before, and not now"};
}

void require_one_device(Side side, const SavedRun& model, std::string_view remedy) {
  for (const SavedRun& saved : side)
    if (!same_device(saved.run.device, model.run.device))
      throw UsageError(fmt::format("different devices: '{}' is from {}, and '{}' from {}; {}",
                                   model.path, device_line(model.run.device), saved.path,
                                   device_line(saved.run.device), remedy));
}

std::vector<std::string> comparison_warnings(Side before, Side after,
                                             std::span<const Pairing> pairings) {
  std::vector<std::string> warnings;
  for (const Side side : {before, after})
    for (const SavedRun& saved : side)
      if (saved.run.interrupted)
        warnings.push_back(fmt::format("the run in '{}' was interrupted", saved.path));
  const auto differs = [](const Pairing& pair) {
    return pair.timed() && !is_one_measurement(pair);
  };
  if (std::ranges::any_of(pairings, &Pairing::timed) && std::ranges::none_of(pairings, differs))
    warnings.emplace_back("both sides hold the very same samples; check the paths");
  return warnings;
}

}  // namespace

bool Comparison::any_timed() const {
  return std::ranges::any_of(cases, [](const ComparedCase& one) { return one.ratio.has_value(); });
}

bool Comparison::any_fails() const {
  return std::ranges::any_of(cases,
                             [&](const ComparedCase& one) { return rules.fails(one.outcome); });
}

Comparison compare(Side before, Side after, const GateRules& rules) {
  for (const Side side : {before, after})
    require_one_device(side, side.front(), "keep each side to one device");
  if (!rules.across_devices)
    require_one_device(after, before.front(), "pass --across-devices to compare them");

  const std::vector<Pairing> pairings = pair_by_name(before, after);
  Comparison comparison{before, after, rules, find_changes(before, after),
                        comparison_warnings(before, after, pairings)};
  const auto timed = static_cast<double>(std::ranges::count_if(pairings, &Pairing::timed));
  for (const Pairing& pairing : pairings) {
    ComparedCase compared{.name = pairing.first->name,
                          .probe = pairing.first->probe,
                          .unverified = pairing.before.unverified || pairing.after.unverified};
    for (const auto& [evidence, time_ns] :
         {std::pair{&pairing.before, &compared.old_ns}, {&pairing.after, &compared.new_ns}})
      if (evidence->passes() && !evidence->times.empty()) *time_ns = typical_ns(evidence->times);
    if (pairing.timed())
      judge_times(pairing, comparison, risk_in_all / timed, compared);
    else
      std::tie(compared.outcome, compared.reason) = judge_untimed(pairing.before, pairing.after);
    comparison.cases.push_back(std::move(compared));
  }
  return comparison;
}

}  // namespace vkbench::analysis
