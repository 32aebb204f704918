#include <fmt/core.h>

#include "core/group_by.hpp"
#include "core/names.hpp"
#include "report/html/chart.hpp"
#include "report/html/parts.hpp"
#include "report/markup.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

/// What the rows of one table share.
struct TableScale {
  bool rated = true;  ///< Bars show throughput; otherwise time
  double longest = 0;
  double reach = 0.02;  ///< Of a histogram, either side of the median and as a share of it

  double figure(const Result& result) const {
    return rated ? rate_of(result)->per_second : result.time->summary.median_ns;
  }
};

TableScale scale_for(const std::vector<Shown>& cases) {
  TableScale scale;
  scale.rated = std::ranges::none_of(
      cases, [](const Shown& shown) { return shown.result->time && !has_rate(*shown.result); });
  for (const auto& [result, run] : cases) {
    if (!result->time) continue;
    scale.longest = std::max(scale.longest, scale.figure(*result));
    const Summary& summary = result->time->summary;
    const double widest =
        std::max(summary.p95_ns - summary.median_ns, summary.median_ns - summary.p5_ns);
    for (const double reach : {0.05, 0.1, 0.25, 0.5})
      if (widest > scale.reach * summary.median_ns) scale.reach = std::max(scale.reach, reach);
  }
  return scale;
}

std::string spread_html(const Time& time, double reach) {
  const Summary& summary = time.summary;
  return histogram_svg(
      time.samples_ns, summary.median_ns * (1 - reach), summary.median_ns * (1 + reach),
      fmt::format("{} samples: least {}, 5% {}, 95% {}, 99% {}", summary.count,
                  format_duration(summary.min_ns), format_duration(summary.p5_ns),
                  format_duration(summary.p95_ns), format_duration(summary.p99_ns)));
}

/// `first` is the same case in the first run that has it.
std::string case_remarks(const Result& result, const Shown& first) {
  std::string text;
  const auto add = [&](const std::string& remark) {
    if (!remark.empty()) text += (text.empty() ? "" : " · ") + remark;
  };
  if (const std::optional<Time>& time = result.time) {
    const double first_ns = first.result->time ? first.result->time->summary.median_ns : 0;
    if (first.result != &result && first_ns > 0)
      add(fmt::format("{}x {}'s time", format_figure(time->summary.median_ns / first_ns),
                      run_letter(first.run)));
    add(result.on == Processor::cpu ? "CPU" : time->clock == Clock::host ? "host clock" : "");
    if (time->round_trip_median_ns)
      add("round trip " + format_duration(*time->round_trip_median_ns));
    for (const Pass& pass : time->passes) add(pass.name + ' ' + format_duration(pass.median_ns));
  }
  if (const std::optional<Roofline>& roofline = result.roofline)
    add(fmt::format("{:.0f}% of the {} limit", 100 * roofline->share, name_of(roofline->bound)));
  add(result.note);
  add(result.reason);
  return html_text(text);
}

std::string profile_html(const Result& result) {
  std::string items;
  const auto add = [&](const std::string& name, const Value& value) {
    items += fmt::format("<dt>{}</dt><dd>{}</dd>", html_text(name), html_text(format_value(value)));
  };
  for (const auto* list : {&result.counters, &result.counter_ratios})
    for (const Counter& counter : *list) add(counter.name, counter.value);
  for (const ShaderStat& stat : result.shader_stats) add(stat.shader + ' ' + stat.name, stat.value);
  if (items.empty()) return "";
  return "<details><summary>Counters and statistics</summary><dl>" + items + "</dl></details>";
}

std::string timed_cells(const Result& result, const TableScale& scale) {
  const Summary& summary = result.time->summary;
  const std::optional<Rate> rate = rate_of(result);
  return fmt::format(
      R"(<td class="time"><b>{}</b> <small>{}</small></td><td class="rate">{}</td>)"
      R"(<td class="bar"><i style="width:{:.1f}%"></i></td><td class="samples">{}</td>)",
      format_duration(summary.median_ns),
      summary.count > 1 ? fmt::format("±{:.1f}%", 100 * summary.relative_interval()) : "",
      rate ? html_text(format_rate(*rate)) : "",
      scale.longest > 0 ? 100 * scale.figure(result) / scale.longest : 0,
      spread_html(*result.time, scale.reach));
}

std::string case_row(const Shown& shown, const Shown& first, const TableScale& scale,
                     std::size_t runs) {
  const Result& result = *shown.result;
  const bool plain = result.status == Status::ok && result.time;
  return fmt::format(
      R"(<tr class="{}{}"><th scope="row">{}<span>{}</span>{}</th>{}<td class="remarks">{}{}</td></tr>)"
      "\n",
      colour_class(runs == 1 && result.on == Processor::cpu ? 1 : shown.run),
      &first == &shown ? "" : " again", run_badge(shown.run, runs), html_text(result.variant),
      plain ? "" : fmt::format(R"( <span class="tag {0}">{0}</span>)", name_of(result.status)),
      result.time ? timed_cells(result, scale) : "", case_remarks(result, first),
      profile_html(result));
}

std::string case_table(const std::vector<Shown>& cases, std::size_t runs) {
  const TableScale scale = scale_for(cases);
  std::string rows;
  for (const auto& same : group_by(cases, [](const Shown& shown) { return shown.result->name; }))
    for (const Shown& shown : same) rows += case_row(shown, same.front(), scale, runs);
  const std::string timed_headings = fmt::format(
      R"(<th class="time">median</th><th class="rate"></th><th class="bar">{}</th>)"
      R"(<th class="samples">samples, ±{:g}%</th>)",
      scale.rated ? "throughput: longer is faster" : "time: shorter is faster", 100 * scale.reach);
  return fmt::format("<table><thead><tr><th>{}</th>{}</tr></thead><tbody>\n{}</tbody></table>\n",
                     html_text(cases.front().result->label),
                     scale.longest > 0 ? timed_headings : "", rows);
}

}  // namespace

std::string cases_html(const std::vector<Shown>& cases, std::size_t runs) {
  std::string html;
  for (const auto& alike : group_by(cases, [](const Shown& shown) { return shown.result->label; }))
    html += case_table(alike, runs);
  return html;
}

}  // namespace vkbench::report
