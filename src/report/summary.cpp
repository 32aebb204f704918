#include "report/summary.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/group_by.hpp"
#include "base/names.hpp"
#include "results/warnings.hpp"
#include "stats/ratio.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

/// The ± beside a time already gives its interval, and an offload ratio allows for a CPU row's.
/// So more time is worth asking for only where a real GPU's row is too loose to compare.
bool is_worth_acting_on(std::string_view warning, const Result& result, const DeviceInfo& device) {
  return warning != wide_interval_warning ||
         (result.on == Processor::gpu && !device.is_software() && result.time &&
          result.time->summary.relative_interval() > usual_threshold);
}

}  // namespace

std::string tally(const Run& run) {
  std::vector<std::string> parts;
  for (const Status status : {Status::ok, Status::unverified, Status::mismatch, Status::unsafe,
                              Status::error, Status::skipped})
    if (const auto count = std::ranges::count(run.results, status, &Result::status); count > 0)
      parts.push_back(fmt::format("{} {}", count, name_of(status)));
  if (run.validation_errors)
    parts.push_back(fmt::format("{} validation errors", *run.validation_errors));
  if (run.interrupted) parts.emplace_back("interrupted");
  return parts.empty() ? "no cases" : fmt::to_string(fmt::join(parts, ", "));
}

Style tally_style(const Run& run) {
  const auto any = [&](Status status) {
    return std::ranges::count(run.results, status, &Result::status) > 0;
  };
  if (std::ranges::any_of(run.results, &Result::failed) || run.validation_errors > 0)
    return Style::bad;
  return any(Status::ok) && !any(Status::unverified) && !run.interrupted ? Style::good
                                                                         : Style::caution;
}

std::vector<std::string> merged_warnings(const Run& run) {
  using Mention = std::pair<std::string_view, std::string_view>;
  std::vector<Mention> mentions;
  for (const Result& result : run.results)
    for (const std::string& warning : result.warnings)
      if (is_worth_acting_on(warning, result, run.device))
        mentions.emplace_back(warning, result.name);

  std::vector<std::string> warnings = run.warnings;
  for (const std::vector<Mention>& alike : group_by(mentions, &Mention::first)) {
    std::vector<std::string_view> names;
    std::ranges::transform(alike, std::back_inserter(names), &Mention::second);
    warnings.push_back(fmt::format("{} ({})", alike.front().first, some_of(names)));
  }
  return warnings;
}

std::string file_and_label(const SavedRun& saved) {
  return saved.run.label.empty() ? saved.path : fmt::format("{} ({})", saved.path, saved.run.label);
}

std::string start_text(const SavedRun& saved) {
  const std::optional<std::time_t> start = start_time(saved);
  return start ? fmt::format("{:%F %R}", fmt::gmtime(*start)) : saved.run.started;
}

std::optional<Rate> rate_of(const Result& result, analysis::RateField field) {
  const std::optional<double> speed = analysis::speed_of(result, field);
  if (field == nullptr || !speed) return std::nullopt;
  return Rate{*speed, field == &Throughput::bytes_per_s        ? "B"
                      : field == &Throughput::operations_per_s ? "op"
                                                               : result.throughput->item};
}

std::string format_rate(const Rate& rate) {
  std::string figure = format_count(rate.per_second);
  figure.insert(figure.find_last_of("0123456789") + 1, " ");
  return figure + rate.unit + "/s";
}

std::vector<std::string> rate_texts(const Result& result) {
  std::vector<std::string> texts;
  for (const analysis::RateField field :
       {&Throughput::bytes_per_s, &Throughput::operations_per_s, &Throughput::items_per_s})
    if (const std::optional<Rate> rate = rate_of(result, field);
        rate && (texts.empty() || field != &Throughput::items_per_s))
      texts.push_back(format_rate(*rate));
  return texts;
}

std::string rank_text(const analysis::Rivalry& rivalry, const Result& row) {
  const std::optional<double> slower = rivalry.times_slower(row);
  return rivalry.is_best(row) ? "best" : slower ? format_figure(*slower) + 'x' : "";
}

std::string memory_type_text(const Placement& placement) {
  return fmt::format("memory type {}{} in heap {} ({})", placement.type,
                     placement.properties.empty()
                         ? ""
                         : fmt::format(" ({})", fmt::join(placement.properties, ", ")),
                     placement.heap, format_size(placement.heap_bytes));
}

std::string memory_text(const Result& result) {
  std::string text;
  for (const Placement& placement : result.memory)
    text += (text.empty() ? "" : " ") + placement.name + ' ' + memory_type_text(placement);
  return text;
}

std::string and_memory(const std::string& text, const Result& result) {
  return text + (text.empty() || result.memory.empty() ? "" : "; ") + memory_text(result);
}

std::string share_text(const Roofline& roofline) {
  return fmt::format("{:.0f}% of the {} limit", 100 * roofline.share, name_of(roofline.bound));
}

}  // namespace vkbench::report
