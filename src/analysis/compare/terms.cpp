#include "analysis/compare/terms.hpp"

#include <fmt/core.h>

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

}  // namespace

Terms terms_of(const Result& result, const Run& run) {
  const Tolerance tolerance = result.check ? result.check->tolerance : Tolerance{};
  const bool verified = result.status == Status::ok;
  return {.verified = verified,
          .tolerance = tolerance,
          .work = result.work,
          .checked_bytes = result.check ? result.check->bytes : 0,
          .working_set_bytes = result.time ? result.time->working_set_bytes : 0,
          .answer_crc32 = verified && tolerance.exact() ? result.output_crc32 : std::nullopt,
          .answer_depends_on = std::hash<std::string>{}(text_param(run.options, "seed") +
                                                        run.device.name + driver_of(run.device)),
          .safety = safety_terms_of(result)};
}

std::string how_check_weakened(const Terms& before, const Terms& after) {
  if (before.safety && after.safety)
    if (std::string how = how_safety_weakened(*before.safety, *after.safety); !how.empty())
      return how;
  if (!before.verified) return "";
  if (!after.verified) return "it was checked before, and now has no reference";
  const Tolerance& then = before.tolerance;
  const Tolerance& now = after.tolerance;
  if (now.ulp.value_or(0) <= then.ulp.value_or(0) &&
      now.absolute.value_or(0) <= then.absolute.value_or(0) &&
      now.relative.value_or(0) <= then.relative.value_or(0))
    return "";
  return fmt::format("its answer had to be {}, and now only {}",
                     then.exact() ? "exact" : tolerance_text(then), tolerance_text(now));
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
