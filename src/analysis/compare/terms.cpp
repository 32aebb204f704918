#include "analysis/compare/terms.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/closeness.hpp"
#include "results/axes.hpp"
#include "results/defect_text.hpp"
#include "results/device_text.hpp"
#include "vkbench/units.hpp"

namespace vkbench::analysis {
namespace {

/// A change of this share or less is a new table or block of parameters, and not another job.
constexpr double negligible_change = 0.01;

std::string count_text(std::uint64_t count) { return std::to_string(count); }

struct Amount {
  const char* name;
  std::uint64_t before;
  std::uint64_t after;
  std::string (*text)(std::uint64_t) = format_size;
  double leeway = negligible_change;

  /// 0 stands for an amount that was not recorded.
  bool changed() const {
    const auto [least, most] = std::minmax(before, after);
    return least > 0 && static_cast<double>(most - least) > leeway * static_cast<double>(least);
  }
};

std::vector<Amount> amounts_of(const Terms& before, const Terms& after) {
  const Amount checked{"checked output", before.checked_bytes, after.checked_bytes, format_size, 0};
  // An older file cannot tell scratch buffers from the rest.
  if (!before.work || !after.work)
    return {checked, {"buffers", before.working_set_bytes, after.working_set_bytes}};
  const CaseWork& then = *before.work;
  const CaseWork& now = *after.work;
  return {{"input", then.input_bytes, now.input_bytes},
          {"output", then.output_bytes, now.output_bytes},
          checked,
          {"written output", then.written_bytes.value_or(0), now.written_bytes.value_or(0)},
          {"count of items", then.items, now.items, count_text},
          {"count of operations", then.operations, now.operations, count_text},
          {"bytes to move", then.moved_bytes, now.moved_bytes}};
}

std::optional<SafetyTerms> safety_terms_of(const Result& result) {
  if (!result.safety) return std::nullopt;
  return SafetyTerms{result.safety->allowed, result.safety->robust,
                     result.safety->not_checked.empty()};
}

std::string how_safety_weakened(const SafetyTerms& before, const SafetyTerms& after) {
  if (!before.was_checked) return "";
  if (!after.was_checked) return "it was checked for undefined behaviour before, and now is not";
  std::vector<DefectKind> added = after.allowed;
  std::erase_if(added,
                [&](DefectKind kind) { return std::ranges::count(before.allowed, kind) > 0; });
  if (!added.empty()) return "its manifest now allows " + kinds_text(added);
  return after.robust && !before.robust ? "it now counts on robust access" : "";
}

/// The text follows "its answer" or an output's name.
std::string how_tolerance_widened(const Tolerance& then, const Tolerance& now) {
  if (now.ulp.value_or(0) <= then.ulp.value_or(0) &&
      now.absolute.value_or(0) <= then.absolute.value_or(0) &&
      now.relative.value_or(0) <= then.relative.value_or(0))
    return "";
  return fmt::format("had to be {}, and now only {}", then.exact() ? "exact" : tolerance_text(then),
                     tolerance_text(now));
}

std::string how_output_weakened(const OutputTerms& then, const OutputTerms& now) {
  const auto only_in = [](std::vector<std::string> names, const std::vector<std::string>& others) {
    std::erase_if(names, [&](const auto& name) { return std::ranges::count(others, name) > 0; });
    return fmt::to_string(fmt::join(names, ", "));
  };
  if (now.any_order && !then.any_order) return "may now be in any order";
  if (const std::string freed = only_in(then.together_with, now.together_with);
      now.any_order && !freed.empty())
    return fmt::format("need no longer be in the same order as {}", freed);
  if (!now.length.empty() && now.length != then.length)
    return fmt::format("is now compared only up to '{}'", now.length);
  if (const std::string added = only_in(now.ignored, then.ignored); !added.empty())
    return "is now compared without " + added;
  if (now.tolerates_integers && !then.tolerates_integers)
    return "had to have exact integers, and now need not";
  return how_tolerance_widened(then.tolerance, now.tolerance);
}

/// An output that has no terms of its own had the tolerance of the whole.
OutputTerms terms_for(const std::string& name, const Terms& terms) {
  const auto found = std::ranges::find(terms.outputs, name, &OutputTerms::name);
  return found != terms.outputs.end() ? *found : OutputTerms{name, terms.tolerance};
}

}  // namespace

Terms terms_of(const Result& result, const Run& run) {
  const Tolerance tolerance = result.check ? result.check->tolerance : Tolerance{};
  const bool verified = result.status == Status::ok;
  const std::vector outputs = result.check ? result.check->outputs : std::vector<OutputTerms>{};
  const bool has_one_answer =
      verified && tolerance.exact() && std::ranges::none_of(outputs, &OutputTerms::has_leeway);
  return {.verified = verified,
          .tolerance = tolerance,
          .work = result.work,
          .checked_bytes = result.check ? result.check->bytes : 0,
          .working_set_bytes = result.time ? result.time->working_set_bytes : 0,
          .answer_crc32 = has_one_answer ? result.output_crc32 : std::nullopt,
          .answer_depends_on = std::hash<std::string>{}(text_param(run.options, "seed") +
                                                        run.device.name + driver_of(run.device)),
          .safety = safety_terms_of(result),
          .outputs = outputs};
}

std::string how_check_weakened(const Terms& before, const Terms& after) {
  if (before.safety && after.safety)
    if (std::string how = how_safety_weakened(*before.safety, *after.safety); !how.empty())
      return how;
  if (!before.verified) return "";
  if (!after.verified) return "it was checked before, and now has no reference";
  for (const OutputTerms& output : after.outputs.empty() ? before.outputs : after.outputs)
    if (const std::string how =
            how_output_weakened(terms_for(output.name, before), terms_for(output.name, after));
        !how.empty())
      return fmt::format("its output '{}' {}", output.name, how);
  const std::string how = how_tolerance_widened(before.tolerance, after.tolerance);
  return how.empty() ? "" : "its answer " + how;
}

std::string how_work_changed(const Terms& before, const Terms& after) {
  for (const Amount& amount : amounts_of(before, after))
    if (amount.changed())
      return fmt::format("its work changed: its {} went from {} to {}", amount.name,
                         amount.text(amount.before), amount.text(amount.after));
  if (before.answer_crc32 && after.answer_crc32 && before.answer_crc32 != after.answer_crc32 &&
      before.answer_depends_on == after.answer_depends_on)
    return "its work changed: the right answer is now another, from the same seed";
  return "";
}

}  // namespace vkbench::analysis
