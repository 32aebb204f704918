#include "report/safety_text.hpp"

#include <fmt/format.h>

#include "base/names.hpp"
#include "data/closeness.hpp"
#include "results/defect_text.hpp"

namespace vkbench::report {
namespace {

std::string coverage_text(const Safety& safety) {
  if (!safety.not_checked.empty())
    return "not checked for undefined behaviour: " + safety.not_checked;
  if (safety.checked_workgroups == safety.workgroups) return "";
  return fmt::format(
      "checked for undefined behaviour in {} of {}",
      safety.checked_workgroups == 0 ? "part of 1" : std::to_string(safety.checked_workgroups),
      counted(safety.workgroups, "workgroup"));
}

/// Empty if the output must be exact.
std::string terms_text(const OutputTerms& terms) {
  std::vector<std::string> parts;
  if (!terms.together_with.empty())
    parts.push_back(
        fmt::format("in any order that '{}' shares", fmt::join(terms.together_with, "' and '")));
  else if (terms.any_order)
    parts.emplace_back("in any order");
  if (!terms.length.empty()) parts.push_back(fmt::format("up to '{}'", terms.length));
  if (!terms.ignored.empty())
    parts.push_back(fmt::format("without {}", fmt::join(terms.ignored, " or ")));
  if (!terms.tolerance.exact()) parts.push_back(tolerance_text(terms.tolerance));
  return parts.empty() ? ""
                       : fmt::format("'{}' is compared {}", terms.name, fmt::join(parts, ", "));
}

}  // namespace

std::string output_caveats(const Result& result) {
  if (!result.check || result.failed()) return "";
  std::vector<std::string> parts;
  for (const OutputTerms& terms : result.check->outputs)
    if (std::string text = terms_text(terms); !text.empty()) parts.push_back(std::move(text));
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string check_caveats(const Result& result) {
  if (result.failed()) return "";
  const Safety safety = result.safety.value_or(Safety{});
  std::vector<std::string> parts;
  if (std::string outputs = output_caveats(result); !outputs.empty())
    parts.push_back(std::move(outputs));
  if (!safety.allowed.empty())
    parts.push_back(fmt::format("the manifest allows {}", kinds_text(safety.allowed)));
  if (safety.robust) parts.emplace_back("with robust access");
  if (std::string coverage = coverage_text(safety); !coverage.empty())
    parts.push_back(std::move(coverage));
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string and_safety(const std::string& text, const Result& result) {
  const std::string caveats = check_caveats(result);
  return text + (text.empty() || caveats.empty() ? "" : "; ") + caveats;
}

std::string findings_block(const Safety& safety, const Palette& palette) {
  constexpr std::size_t most_shown = 12;
  std::string text;
  for (const Defect& defect :
       std::span(safety.defects).first(std::min(safety.defects.size(), most_shown))) {
    const bool is_allowed = std::ranges::count(safety.allowed, defect.kind) > 0;
    text +=
        fmt::format("    {}: {}{}{}\n", palette.paint(printable(place_of(defect)), Style::bold),
                    palette.paint(name_of(defect.kind), is_allowed ? Style::caution : Style::bad),
                    defect.count > 1 ? fmt::format(", {} times", defect.count) : "",
                    is_allowed ? ", which the manifest allows" : "");
    if (!is_allowed) text += wrap("      ", defect.message);
  }
  if (safety.defects.size() > most_shown)
    text += fmt::format("    There are {} more; --format json lists them all.\n",
                        safety.defects.size() - most_shown);
  for (const std::string& note : safety.notes)
    text += palette.paint(wrap("    note: ", note), Style::dim);
  if (safety.line_to_allow.empty()) return text;
  return fmt::format("{}    If you mean it, put this {} the manifest:\n      [check]\n      {}\n",
                     text, safety.allowed.empty() ? "at the end of" : "in place of what is in",
                     printable(safety.line_to_allow));
}

}  // namespace vkbench::report
