#include "analysis/compare/time_verdict.hpp"

#include <fmt/core.h>

#include <cmath>

#include "analysis/compare/disturbance.hpp"
#include "base/names.hpp"

namespace vkbench::analysis {
namespace {

/// Why a verdict that the times support does not stand. Empty if it does.
std::string objection(const Pairing& pairing, const TimeVerdict& verdict, bool one_device,
                      double threshold) {
  const Readings before = pairing.before.readings;
  const Readings after = pairing.after.readings;
  if (before.front().clock != after.front().clock && one_device)
    return fmt::format("timed by the {} clock before and the {} clock now",
                       name_of(before.front().clock), name_of(after.front().clock));
  // Between devices, the canaries mean nothing.
  if (!one_device && after.front().noise != Noise::host_cores) return "";
  const Disturbance disturbance = find_disturbance(before, after);
  // Load does not slow a CPU row in proportion: a thread that waits for a core holds up the rest
  // for a whole time slice, which can be hundreds of times the work.
  if (pairing.first->on == Processor::cpu && !disturbance.cause.empty() &&
      verdict.outcome != Outcome::same)
    return "a CPU row, on a busy host: " + disturbance.cause;
  const bool stands = classify(verdict.ratio / disturbance.factor, threshold) == verdict.outcome;
  return stands ? "" : disturbance.cause;
}

/// What would narrow the interval, given how the sides were measured.
std::string advice(const Pairing& pairing, const Ratio& ratio, double threshold) {
  if (ratio.high / ratio.low < 1 + threshold / 2)
    return "the change is too near the threshold to call; give --threshold another value";
  const Readings before = pairing.before.readings;
  const Readings after = pairing.after.readings;
  if (before.size() == 1 || after.size() == 1)
    return fmt::format(
        "one process cannot show the spread between processes; measure {} with --processes 5",
        before.size() == after.size() ? "each side"
        : before.size() == 1          ? "the old side"
                                      : "the new side");
  const bool on_host_cores = after.front().noise == Noise::host_cores;
  if (on_host_cores && !load_on_host(before, after).cause.empty())
    return "the host was busy, which leaves too much noise to tell; measure again when it is idle";
  if (on_host_cores && !pairing.taken_in_turns())
    return "the host's speed drifts too much to tell; measure old and new in turns, and give the "
           "files to --old and --new";
  return fmt::format(
      "{} old and {} new processes leave too much noise to tell; try twice as many with "
      "--processes, or raise --threshold",
      before.size(), after.size());
}

}  // namespace

Outcome classify(const Ratio& ratio, double threshold) {
  if (ratio.is_slower(threshold)) return Outcome::slower;
  if (ratio.is_faster(threshold)) return Outcome::faster;
  return ratio.is_within(threshold) ? Outcome::same : Outcome::inconclusive;
}

TimeVerdict judge_times(const Pairing& pairing, bool one_device, double threshold, double risk) {
  const Readings before = pairing.before.readings;
  const Readings after = pairing.after.readings;
  const Taken taken = !one_device                ? Taken::on_different_devices
                      : pairing.taken_in_turns() ? Taken::in_turns
                                                 : Taken::one_after_the_other;
  const Ratio ratio =
      pairing.is_one_measurement() ? Ratio{} : estimate_ratio(before, after, taken, risk);
  TimeVerdict verdict{classify(ratio, threshold), ratio, ""};
  verdict.reason = objection(pairing, verdict, one_device, threshold);
  if (!verdict.reason.empty())
    verdict.outcome = Outcome::inconclusive;
  else if (verdict.outcome == Outcome::inconclusive)
    verdict.reason = advice(pairing, ratio, threshold);
  else if (std::abs(ratio.value * typical_ns(before) / typical_ns(after) - 1) > 0.01)
    verdict.reason = "the host's speed changed too, and the ratio has that divided out";
  return verdict;
}

}  // namespace vkbench::analysis
