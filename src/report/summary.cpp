#include "report/summary.hpp"

#include <fmt/format.h>

#include <span>

#include "core/group_by.hpp"
#include "core/names.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {

std::string tally(const Run& run) {
  std::vector<std::string> parts;
  for (const Status status :
       {Status::ok, Status::unverified, Status::mismatch, Status::error, Status::skipped})
    if (const auto count = std::ranges::count(run.results, status, &Result::status); count > 0)
      parts.push_back(fmt::format("{} {}", count, name_of(status)));
  if (run.validation_errors)
    parts.push_back(fmt::format("{} validation errors", *run.validation_errors));
  if (run.interrupted) parts.emplace_back("interrupted");
  return parts.empty() ? "no cases" : fmt::to_string(fmt::join(parts, ", "));
}

std::vector<std::string> merged_warnings(const Run& run) {
  constexpr std::size_t names_shown = 3;
  using Mention = std::pair<std::string_view, std::string_view>;
  std::vector<Mention> mentions;
  for (const Result& result : run.results)
    for (const std::string& warning : result.warnings) mentions.emplace_back(warning, result.name);

  std::vector<std::string> warnings = run.warnings;
  for (const std::vector<Mention>& alike : group_by(mentions, &Mention::first)) {
    std::vector<std::string_view> names;
    for (const Mention& mention : std::span(alike).first(std::min(alike.size(), names_shown)))
      names.push_back(mention.second);
    const std::size_t more = alike.size() - names.size();
    warnings.push_back(fmt::format("{} ({}{})", alike.front().first, fmt::join(names, ", "),
                                   more > 0 ? fmt::format(" and {} more", more) : ""));
  }
  return warnings;
}

std::optional<Rate> rate_of(const Result& result) {
  if (!result.time || !result.throughput) return std::nullopt;
  const Throughput& rates = *result.throughput;
  if (rates.operations_per_s > 0 && !rates.bytes_per_s) return Rate{*rates.operations_per_s, "op"};
  if (rates.bytes_per_s > 0) return Rate{*rates.bytes_per_s, "B"};
  if (rates.items_per_s > 0) return Rate{*rates.items_per_s, rates.item};
  return std::nullopt;
}

std::string format_rate(const Rate& rate) {
  const bool giga = rate.unit == "B" || rate.per_second >= 1e9;
  return fmt::format("{} {}{}/s", format_figure(rate.per_second / (giga ? 1e9 : 1e6)),
                     giga ? 'G' : 'M', rate.unit);
}

}  // namespace vkbench::report
