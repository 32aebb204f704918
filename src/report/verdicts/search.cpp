#include <fmt/format.h>

#include <cmath>

#include "base/names.hpp"
#include "report/summary.hpp"
#include "report/verdicts/verdicts.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

std::string tried_text(const Search& search) {
  constexpr std::array endings{"",
                               ", and then stopped finding better ones",
                               ", and then the budget ran out",
                               ", and then was interrupted",
                               ", and gave up since none of them worked",
                               ", and stopped at two that cannot be ranked"};
  if (search.end == Search::End::complete)
    return search.combinations == 1 ? "its one combination"
                                    : fmt::format("all {} combinations", search.combinations);
  return fmt::format("{} of {} combinations{}", search.tried, search.combinations,
                     endings.at(static_cast<std::size_t>(search.end)));
}

}  // namespace

Wording words_for(const Search& search) {
  Params counts{{"combinations", search.combinations}, {"tried", search.tried}};
  for (const Dropouts& each : search.dropouts) counts.emplace_back(name_of(each.fate), each.count);
  return {fmt::format("For {}, the search tried {}.", search.label, tried_text(search)), counts};
}

Wording words_for(const Dropouts& dropouts) {
  constexpr std::array fates{"",
                             "gave a wrong answer",
                             "crashed",
                             "hung",
                             "did not fit the device",
                             "did not compile",
                             "met another error",
                             "had undefined behaviour"};
  return {fmt::format(
              "{} {}{} {}: {}", dropouts.count, fates.at(static_cast<std::size_t>(dropouts.fate)),
              dropouts.count > 1 ? ", such as" : ". It was", dropouts.variant, dropouts.reason),
          {{"count", dropouts.count}, {"variant", dropouts.variant}}};
}

Wording words_for(const findings::Winner& winner) {
  const auto& [best, ties, was_interrupted] = winner;
  Wording words{fmt::format("Best{}{} for {}: {}, at {}", was_interrupted ? " so far" : "",
                            best.status == Status::unverified ? ", though unverified," : "",
                            best.label, best.variant,
                            format_duration(best.time->summary.median_ns))};
  if (best.roofline) words.text += ", which is " + share_text(*best.roofline);
  if (!ties.empty()) words.text += ". It ties with " + ties.front();
  if (ties.size() > 1) words.text += fmt::format(" and {} more", ties.size() - 1);
  if (!best.throughput)
    words.text += ". To see its share of the ceiling, count its work in [throughput]";
  words.text += '.';
  for (const CaseAxis& axis : best.axes)
    if (axis.kind == CaseAxis::Kind::setting) words.values.emplace_back(axis.name, axis.value);
  return words;
}

Wording words_for(const findings::Gain& gain) {
  const auto& [first, first_won, speedup, first_is_default] = gain;
  if (first_won)
    return {first_is_default ? "No shape that was tried beats the default."
                             : "It is the first listed setting.",
            {{"speedup", 1.0}}};
  const bool is_named = !first_is_default && !first.empty();
  const std::string rival = first_is_default ? "default"
                            : is_named       ? "first listed setting, " + first
                                             : "first listed setting";
  if (!speedup)
    return {fmt::format("The {}{} has no time to compare with.", rival, is_named ? "," : "")};
  const bool has_interval = std::isfinite(speedup->high);
  Params values{{"speedup", speedup->value}};
  if (has_interval) values.insert(values.end(), {{"low", speedup->low}, {"high", speedup->high}});
  return {fmt::format("It has {}x the speed ({}) of the {}.", format_figure(speedup->value),
                      has_interval ? speedup->interval_text() : "too few samples for an interval",
                      rival),
          values};
}

Wording words_for(const findings::Overall& overall) {
  if (!overall.compromise)
    return {"No one combination was timed at every size, so none is best across them."};
  const auto& [variant, sizes, lines] = *overall.compromise;
  std::vector<std::string> losses;
  losses.reserve(sizes.size());
  for (const auto& [label, slowdown] : sizes)
    losses.push_back(fmt::format("{:.1f}% for {}", 100 * (slowdown - 1), label));
  Wording words{
      fmt::format("Best across the {} sizes: {}. It takes longer than each size's best by {}.",
                  sizes.size(), variant, fmt::join(losses, ", "))};
  for (const CaseAxis& axis : overall.axes)
    if (axis.kind == CaseAxis::Kind::setting) words.values.emplace_back(axis.name, axis.value);
  return words;
}

}  // namespace vkbench::report
