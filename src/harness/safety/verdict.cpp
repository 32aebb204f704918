#include "harness/safety/verdict.hpp"

#include <fmt/format.h>

#include "base/names.hpp"
#include "base/plain_text.hpp"
#include "results/defect_text.hpp"

namespace vkbench::harness {
namespace {

std::string line_that_allows(const Safety& safety) {
  std::set<DefectKind> kinds(safety.allowed.begin(), safety.allowed.end());
  for (const Defect& defect : safety.defects) kinds.insert(defect.kind);
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const DefectKind kind : kinds) names.push_back(fmt::format("\"{}\"", name_of(kind)));
  return fmt::format("allow = [{}]", fmt::join(names, ", "));
}

}  // namespace

Safety safety_of(const interpreter::Report& kernel, const program::SafetyTerms& terms) {
  return {.defects = kernel.defects,
          .allowed = terms.allowed,
          .robust = terms.robust,
          .subgroup_sizes = {kernel.subgroup_sizes.begin(), kernel.subgroup_sizes.end()},
          .workgroups = kernel.workgroups,
          .checked_workgroups = kernel.finished,
          .not_checked = kernel.not_checked,
          .notes = kernel.notes};
}

void add_reference(Safety& safety, const interpreter::Report& reference) {
  for (Defect defect : reference.defects) {
    // The kernel may be the same file with other settings, or include the same one.
    if (std::ranges::any_of(safety.defects, std::bind_front(&Defect::is_same_as, defect))) continue;
    defect.message.insert(0, "This is in the reference. ");
    safety.defects.push_back(std::move(defect));
  }
  if (safety.not_checked.empty() && !reference.not_checked.empty())
    safety.not_checked = "in the reference, " + reference.not_checked;
}

bool judge_safety(Safety safety, const program::SafetyTerms& terms, Result& result) {
  const auto forbids = std::bind_front(&program::SafetyTerms::forbids, terms);
  const auto end = std::stable_partition(safety.defects.begin(), safety.defects.end(), forbids);
  const auto count = end - safety.defects.begin();
  if (count > 0) {
    result.status = Status::unsafe;
    result.reason = defect_text(safety.defects.front());
    if (count > 1) result.reason += fmt::format(" Findings at other lines: {}.", count - 1);
    if (terms.has_manifest) {
      safety.line_to_allow = line_that_allows(safety);
      result.reason +=
          " If you mean it, put this under [check] in the manifest: " + safety.line_to_allow;
    }
    result.reason = on_one_line(result.reason);
  }
  result.safety = std::move(safety);
  return count > 0;
}

}  // namespace vkbench::harness
