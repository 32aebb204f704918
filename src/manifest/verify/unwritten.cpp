#include "manifest/verify/unwritten.hpp"

#include <fmt/core.h>

#include "vkbench/units.hpp"

namespace vkbench::manifest {
namespace {

/// `ranked` is fastest first, and has two or more.
Verdict fastest_of(const std::vector<const Result*>& ranked) {
  const Result& best = *ranked.front();
  const Summary& first = best.time->summary;
  const Summary& second = ranked[1]->time->summary;
  const double speedup = ranked.back()->time->summary.median_ns / first.median_ns;
  const bool clear = first.interval_high_ns < second.interval_low_ns;
  std::string text =
      fmt::format("Fastest{} for {}: {}, at {}, {}x the speed of the slowest.",
                  best.status == Status::unverified ? ", though unverified," : "", best.label,
                  best.variant, format_duration(first.median_ns), format_figure(speedup));
  if (!clear) text += fmt::format(" {} is within the noise of it.", ranked[1]->variant);
  return {fmt::format("{}/{}/fastest", probe_name, best.label),
          probe_name,
          text,
          {{"variant", best.variant}, {"speedup", speedup}, {"clear", clear}}};
}

}  // namespace

std::vector<Verdict> name_the_fastest(std::span<const Result> results) {
  std::vector<Verdict> verdicts;
  for (auto next = results.begin(); next != results.end();) {
    std::vector<const Result*> timed;
    for (const std::string& label = next->label; next != results.end() && next->label == label;
         ++next)
      if (next->time && next->time->summary.median_ns > 0) timed.push_back(&*next);
    std::ranges::sort(timed, {}, [](const Result* each) { return each->time->summary.median_ns; });
    if (timed.size() > 1) verdicts.push_back(fastest_of(timed));
  }
  return verdicts;
}

void tell_of_unwritten(const std::string& label, const PlannedBuffer& buffer, const Answer& answer,
                       std::vector<Verdict>& verdicts) {
  const std::vector<bool>& unwritten = *answer.unwritten;
  std::uint64_t values = 0;
  std::uint64_t left = 0;
  for (const spirv::Field& field : buffer.layout.fields) {
    field.for_each(unwritten.size(), [&](std::uint64_t at) {
      ++values;
      if (unwritten[at]) ++left;
    });
  }
  std::string name = fmt::format("{}/{}/unwritten/{}", probe_name, label, buffer.name);
  if (left == 0 || std::ranges::count(verdicts, name, &Verdict::name) > 0) return;
  verdicts.push_back(
      {std::move(name),
       probe_name,
       fmt::format("For {}, the reference writes only {} of the {} values of '{}', so the kernel "
                   "must leave the rest alone. If that is not meant, check the sizes.",
                   label, values - left, values, buffer.name),
       {{"buffer", buffer.name}, {"values", values}, {"unwritten", left}}});
}

}  // namespace vkbench::manifest
