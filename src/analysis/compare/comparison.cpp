#include "analysis/compare/comparison.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "analysis/compare/time_verdict.hpp"
#include "base/names.hpp"
#include "results/device_text.hpp"
#include "vkbench/error.hpp"

namespace vkbench::analysis {
namespace {

std::string status_and_reason(const Result& result) {
  return name_of(result.status) + (result.reason.empty() ? "" : ": " + result.reason);
}

bool matches_name(const std::string& pattern, const std::string& name) {
  return pattern == name || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

void put_reason_first(ComparedCase& compared, const std::string& reason) {
  compared.reason = compared.reason.empty() ? reason : reason + "; " + compared.reason;
}

/// The first difference that `tell` finds between a file of one side and the other side's first.
std::string first_difference(const Pairing& pairing,
                             std::string (*tell)(const Terms&, const Terms&)) {
  std::string found;
  for (const Terms& after : pairing.after.terms)
    if (found.empty()) found = tell(pairing.before.terms.front(), after);
  for (const Terms& before : pairing.before.terms)
    if (found.empty()) found = tell(before, pairing.after.terms.front());
  return found;
}

/// Gives each case its outcome.
class Gate {
 public:
  Gate(const GateRules& rules, bool one_device, double risk)
      : rules_(&rules), one_device_(one_device), risk_(risk) {}

  ComparedCase judge(const Pairing& pairing) const {
    const Evidence& before = pairing.before;
    const Evidence& after = pairing.after;
    ComparedCase compared{.name = pairing.first->name, .probe = pairing.first->probe};
    compared.unverified = !std::ranges::all_of(before.terms, &Terms::verified) ||
                          !std::ranges::all_of(after.terms, &Terms::verified);
    if (!before.shader_hashes.empty() && !after.shader_hashes.empty())
      compared.shaders_changed = before.shader_hashes != after.shader_hashes;
    if (before.timed()) compared.old_ns = typical_ns(before.readings);
    if (after.timed()) compared.new_ns = typical_ns(after.readings);

    if (before.passes() && after.passes())
      judge_passing(pairing, compared);
    else
      judge_presence(before, after, compared);
    return compared;
  }

 private:
  bool accepts(const ComparedCase& compared) const { return rules_->accepts(compared.name); }

  /// Fails the case for a change that may have been made on purpose, unless the rules accept it.
  void object_to(const std::string& change, Outcome outcome, ComparedCase& compared) const {
    if (accepts(compared)) return put_reason_first(compared, "accepted: " + change);
    compared.outcome = std::min(compared.outcome, outcome);
    compared.acceptable = true;
    put_reason_first(compared, change);
  }

  void judge_presence(const Evidence& before, const Evidence& after, ComparedCase& compared) const {
    if (after.failed == nullptr && before.passes()) {
      object_to(after.skipped != nullptr ? status_and_reason(*after.skipped) : "not in the new run",
                Outcome::missing, compared);
    } else if (after.failed == nullptr) {
      compared.reason = !after.passes()            ? "passes on neither side"
                        : before.failed != nullptr ? "failed before, and passes now"
                                                   : "new";
    } else if (before.passes()) {
      compared.outcome = Outcome::failing;
      compared.reason = status_and_reason(*after.failed);
    } else if (before.failed != nullptr) {
      compared.reason = "failed before too; " + status_and_reason(*after.failed);
    } else {
      object_to("new, and fails; " + status_and_reason(*after.failed), Outcome::failing, compared);
    }
  }

  void judge_passing(const Pairing& pairing, ComparedCase& compared) const {
    const std::string other_work = first_difference(pairing, how_work_changed);
    const std::string weaker_check = first_difference(pairing, how_check_weakened);
    if (pairing.timed()) {
      TimeVerdict verdict = judge_times(pairing, one_device_, rules_->threshold, risk_);
      // Doing other work in less time is no gain, but a loss is worth knowing of.
      if (other_work.empty() || (verdict.outcome == Outcome::slower && !accepts(compared))) {
        compared.outcome = verdict.outcome;
        compared.ratio = verdict.ratio;
        compared.reason = std::move(verdict.reason);
      }
    } else if (pairing.before.timed()) {
      compared.outcome = Outcome::inconclusive;
      compared.reason = "timed before, and not now";
    } else {
      compared.reason = "not timed before";
    }
    if (!weaker_check.empty() && !accepts(compared) && compared.outcome != Outcome::slower)
      compared.reason.clear();  // The reason was about the time, which no longer decides
    if (!other_work.empty()) object_to(other_work, Outcome::changed, compared);
    if (!weaker_check.empty()) object_to(weaker_check, Outcome::weaker, compared);
  }

  const GateRules* rules_;
  bool one_device_;
  double risk_;
};

bool is_worse(const ComparedCase& one, const ComparedCase& other) {
  const auto rank = [](const ComparedCase& compared) {
    const double ratio = compared.ratio ? compared.ratio->value : 1;
    return std::pair(compared.outcome, compared.outcome == Outcome::same     ? 0
                                       : compared.outcome == Outcome::faster ? ratio
                                                                             : -ratio);
  };
  return rank(one) < rank(other);
}

/// Explains why the sides have no timed case in common.
std::string why_untimed(std::span<const Pairing> pairings) {
  for (const auto& [side, run] : {std::pair{&Pairing::after, "new"}, {&Pairing::before, "old"}})
    for (const Pairing& pairing : pairings)
      if (const Result* failed = (pairing.*side).failed)
        return fmt::format("no time to compare: in the {} run, {} {}, and so was not timed", run,
                           failed->name,
                           failed->status == Status::mismatch ? "gave a wrong answer"
                           : failed->status == Status::unsafe ? "has undefined behaviour"
                                                              : "met an error");
  const auto passes_twice = [](const Pairing& one) {
    return one.before.passes() && one.after.passes();
  };
  if (std::ranges::any_of(pairings, passes_twice))
    return "no timed case in common; measure both sides without --verify-only";
  for (const Pairing& pairing : pairings)
    for (const Result* skipped : {pairing.after.skipped, pairing.before.skipped})
      if (skipped != nullptr)
        return fmt::format("no timed case in common: {} was {}", skipped->name,
                           status_and_reason(*skipped));
  return "no timed case in common; run the same probes and sizes on both sides";
}

void require_one_device(Side side, const SavedRun& model, std::string_view remedy) {
  for (const SavedRun& saved : side)
    if (!same_device(saved.run.device, model.run.device))
      throw UsageError(fmt::format("different devices: '{}' is from {}, and '{}' from {}; {}",
                                   model.path, device_line(model.run.device), saved.path,
                                   device_line(saved.run.device), remedy));
}

std::vector<std::string> comparison_warnings(Side before, Side after, const GateRules& rules,
                                             std::span<const Pairing> pairings) {
  std::vector<std::string> warnings;
  for (const Side side : {before, after})
    for (const SavedRun& saved : side)
      if (saved.run.interrupted)
        warnings.push_back(fmt::format("the run in '{}' was interrupted", saved.path));
  const auto differs = [](const Pairing& pair) {
    return pair.timed() && !pair.is_one_measurement();
  };
  if (std::ranges::any_of(pairings, &Pairing::timed) && std::ranges::none_of(pairings, differs))
    warnings.emplace_back("both sides hold the very same samples; check the paths");
  for (const std::string& pattern : rules.accepted)
    if (std::ranges::none_of(pairings, [&](const Pairing& pairing) {
          return matches_name(pattern, pairing.first->name);
        }))
      warnings.push_back(fmt::format("--accept '{}' matches no case; give a whole name", pattern));
  return warnings;
}

}  // namespace

bool GateRules::accepts(const std::string& name) const {
  return std::ranges::any_of(
      accepted, [&](const std::string& pattern) { return matches_name(pattern, name); });
}

Comparison compare(Side before, Side after, const GateRules& rules) {
  for (const Side side : {before, after})
    require_one_device(side, side.front(), "keep each side to one device");
  if (!rules.across_devices)
    require_one_device(after, before.front(), "pass --across-devices to compare them");

  const std::vector<Pairing> pairings = pair_by_name(before, after);
  Comparison comparison{before, after, rules, find_changes(before, after),
                        comparison_warnings(before, after, rules, pairings)};
  const auto timed = static_cast<double>(std::ranges::count_if(pairings, &Pairing::timed));
  if (timed == 0) comparison.why_untimed = why_untimed(pairings);
  const Gate gate(rules, same_device(before.front().run.device, after.front().run.device),
                  risk_in_all / std::max(timed, 1.0));
  for (const Pairing& pairing : pairings) comparison.cases.push_back(gate.judge(pairing));
  std::ranges::stable_sort(comparison.cases, is_worse);
  return comparison;
}

}  // namespace vkbench::analysis
