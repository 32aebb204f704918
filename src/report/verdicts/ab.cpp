#include <fmt/format.h>

#include <cmath>

#include "base/names.hpp"
#include "report/text.hpp"
#include "report/verdicts/verdicts.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

constexpr const char* how_to_accept = "; if that is meant, pass --accept '*'";

/// The ratio or its inverse, whichever is 1 or more.
double size_of(double ratio) { return std::max(ratio, 1 / ratio); }

std::string percent_figure(double ratio) {
  const double percent = 100 * (size_of(ratio) - 1);
  return fmt::format("{:.{}f}", percent, percent < 0.095 ? 2 : percent < 9.95 ? 1 : 0);
}

/// A ratio in words, such as "3.1% faster" or "2.40x slower".
std::string difference_text(double ratio) {
  return fmt::format(
      "{} {}",
      size_of(ratio) < 2 ? percent_figure(ratio) + '%' : format_figure(size_of(ratio)) + 'x',
      ratio < 1 ? "faster" : "slower");
}

std::string answer_text(const findings::Difference& found) {
  const auto [ratio, pairs] = *found.paired;
  if (found.jump_ns)
    return fmt::format(
        "too short to tell: new seems {}, but identical shaders can differ by {} on a GPU; use a "
        "larger size",
        difference_text(ratio.value), format_duration(*found.jump_ns));
  if (!std::isfinite(ratio.high))
    return fmt::format("not settled: {} cannot tell; take more", counted(pairs, "pair"));
  if (found.shows_difference()) {
    const auto bound = [&](double end) {
      return size_of(ratio.value) < 2 ? percent_figure(end) : format_figure(size_of(end));
    };
    const bool is_slower = ratio.value > 1;
    return fmt::format("new is {}, {} to {}", difference_text(ratio.value),
                       bound(is_slower ? ratio.low : ratio.high),
                       bound(is_slower ? ratio.high : ratio.low));
  }
  const std::string range =
      fmt::format("new is from {} to {}", difference_text(ratio.low), difference_text(ratio.high));
  return found.is_fine
             ? "no difference found: " + range
             : fmt::format("not settled after {} pairs: {}; raise --max-time", pairs, range);
}

}  // namespace

Wording words_for(const findings::Difference& difference) {
  std::string text = "no comparison, since " + difference.why_no_ratio;
  if (difference.work_differs)
    text = "not ranked, since its work changed: " + difference.why_no_ratio + how_to_accept;
  Params values;
  if (const std::optional<PairedRatio>& paired = difference.paired) {
    text = answer_text(difference);
    if (difference.same_shader)
      text = "old and new are the same shader, so any difference is noise. As measured, " + text;
    const bool differs = !difference.jump_ns && difference.shows_difference();
    values = {{"ratio", paired->ratio.value},
              {"pairs", std::uint64_t{paired->pairs}},
              {"differs", differs},
              {"settled", differs || (!difference.jump_ns && difference.is_fine)}};
    if (std::isfinite(paired->ratio.high))
      values.insert(values.end(), {{"low", paired->ratio.low}, {"high", paired->ratio.high}});
  }
  if (difference.threshold_passed)
    text +=
        fmt::format(". That is past the threshold of {:g}%", 100 * *difference.threshold_passed);
  for (const std::string& change : difference.changed_terms)
    text += fmt::format(". But {}{}", change, difference.is_accepted ? "" : how_to_accept);
  if (difference.unverified) text += ". This is unverified";
  values.emplace_back("outcome", std::string(name_of(difference.outcome)));
  return {fmt::format("{}: {}.", difference.label, text), values};
}

Wording words_for(const findings::StatChanges& stats) {
  if (stats.old_shaders != stats.new_shaders)
    return {
        fmt::format("{}: old has {} shaders and new has {}, so their statistics are not compared.",
                    stats.label, stats.old_shaders, stats.new_shaders)};
  std::vector<std::string> parts;
  Params differences;
  for (const auto& [name, from, to] : stats.changes) {
    parts.push_back(fmt::format("{} went from {} to {}", name, from, to));
    differences.emplace_back(name, to - from);
  }
  if (parts.empty()) parts.emplace_back("none of the compiler's statistics changed");
  return {fmt::format("{}: {}.", stats.label, fmt::join(parts, ", ")), differences};
}

}  // namespace vkbench::report
