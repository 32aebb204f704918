#include "report/verdicts/verdicts.hpp"

#include <fmt/format.h>

#include "analysis/offload/offload.hpp"
#include "base/group_by.hpp"
#include "results/device_text.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

Wording words_for(const std::vector<findings::LatencyLevel>& levels) {
  std::vector<std::string> parts;
  Params values;
  for (const auto& [from, to, ns] : levels) {
    parts.push_back(
        fmt::format("{} from {} to {}", format_duration(ns), format_size(from), format_size(to)));
    values.emplace_back(fmt::format("level{}_bytes", parts.size()), to);
    values.emplace_back(fmt::format("level{}_ns", parts.size()), ns);
  }
  return {fmt::format("Latency is level at {}.", fmt::join(parts, "; ")), values};
}

Wording words_for(const findings::Fastest& best) {
  return {fmt::format("Fastest{} for {}: {}, at {}, {}x the speed of the slowest.{}",
                      best.unverified ? ", though unverified," : "", best.label, best.variant,
                      format_duration(best.ns), format_figure(best.speedup),
                      best.tie ? ' ' + *best.tie + " is within the noise of it." : ""),
          {{"variant", best.variant}, {"speedup", best.speedup}, {"clear", !best.tie}}};
}

Wording words_for(const findings::Unranked& unranked) {
  return {fmt::format(
              "The settings of {} are not ranked, since they do not compute the same thing: {}. "
              "If they should, give the reference a size of its own, and a tolerance if it "
              "rounds differently. If not, choose one value of that setting with --set.",
              unranked.label, unranked.cause),
          {{"ranked", false}}};
}

Wording words_for(const findings::Unwritten& output) {
  const auto& [label, buffer, values, unwritten] = output;
  return {fmt::format("For {}, the reference writes only {} of the {} values of '{}', so the "
                      "kernel must leave the rest alone. If that is not meant, check the sizes.",
                      label, values - unwritten, values, buffer),
          {{"buffer", buffer}, {"values", values}, {"unwritten", unwritten}}};
}

/// These findings say nothing of a device's speed, or follow a verdict that has warned of it.
template <class Facts>
constexpr bool needs_no_caveat =
    std::is_same_v<Facts, Search> || std::is_same_v<Facts, Dropouts> ||
    std::is_same_v<Facts, findings::Gain> || std::is_same_v<Facts, findings::StatChanges> ||
    std::is_same_v<Facts, findings::Unranked> || std::is_same_v<Facts, findings::Overall>;

}  // namespace

std::vector<Verdict> worded(std::vector<Verdict> verdicts, const DeviceInfo& device) {
  for (Verdict& verdict : verdicts) {
    std::string caveat = software_caveat(device);
    const auto add_words = [&]<class Facts>(const Facts& facts) {
      const Wording wording = words_for(facts);
      verdict.text.insert(0, wording.text);
      verdict.values.insert(verdict.values.begin(), wording.values.begin(), wording.values.end());
      if (needs_no_caveat<Facts>) caveat.clear();
    };
    if (verdict.finding) std::visit(add_words, verdict.finding->facts);
    verdict.text += caveat;
  }
  return verdicts;
}

void reword_offload_verdicts(Run& run) {
  for (const std::span<const Result> of_probe : results_by_probe(run.results))
    for (const Verdict& fresh : worded(analysis::offload_verdicts(of_probe), {}))
      for (Verdict& saved : run.verdicts)
        if (saved.name == fresh.name && saved.baseline == fresh.baseline &&
            !saved.text.starts_with(fresh.text))
          saved.text = fresh.text + software_caveat(run.device);
}

}  // namespace vkbench::report
