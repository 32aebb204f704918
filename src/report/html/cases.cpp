#include <fmt/core.h>

#include <map>

#include "base/group_by.hpp"
#include "base/names.hpp"
#include "report/comparison_formats.hpp"
#include "report/html/chart.hpp"
#include "report/html/parts.hpp"
#include "report/markup.hpp"
#include "report/safety_text.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "results/defect_text.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

/// What the rows of one table share.
struct TableScale {
  analysis::RateField rate = nullptr;  ///< What the bars show; with none, time
  double longest = 0;
  double reach = 0.02;  ///< A histogram's width either side of the median, as a share of it
  std::map<std::size_t, analysis::Rivalry> rivalry{};  ///< By index of run

  /// The length of the row's bar; 0 if the row is not measured in the table's unit.
  double figure(const Result& result) const {
    return rate != nullptr ? analysis::speed_of(result, rate).value_or(0)
                           : result.time->summary.median_ns;
  }
};

TableScale scale_for(const std::vector<Shown>& cases) {
  TableScale scale{analysis::Ranking(results_of(cases)).rate()};
  for (const std::vector<Shown>& of_run : group_by(cases, &Shown::run))
    scale.rivalry.emplace(of_run.front().run, results_of(of_run));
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

/// The gate's verdict. Between devices there is none, so it is the ratio to `first`, which is the
/// same case in the first run that has it.
std::string against_earlier_html(const Shown& shown, const Shown& first, Judgements judgements) {
  const Result& result = *shown.result;
  if (const std::optional<Judgement>& judgement = judgements[shown.run]) {
    const ComparedCase& compared =
        *std::ranges::find(judgement->comparison.cases, result.name, &ComparedCase::name);
    const std::string earlier = run_letter(judgement->earlier_run);
    return fmt::format("{} {}{}<br>", tag_html(name_of(compared.outcome)),
                       compared.ratio
                           ? fmt::format("{} the time of {}", ratio_and_interval(compared), earlier)
                           : "against " + earlier,
                       compared.outcome == Outcome::inconclusive
                           ? fmt::format(": {}", meaning_of(compared.outcome))
                           : "");
  }
  const double first_ns = first.result->time ? first.result->time->summary.median_ns : 0;
  if (first.result == &result || first_ns <= 0 || !result.time) return "";
  return fmt::format("{}x the time on {}'s device<br>",
                     format_figure(result.time->summary.median_ns / first_ns),
                     run_letter(first.run));
}

std::string case_remarks(const Result& result) {
  std::string text;
  const auto add = [&](const std::string& remark) {
    if (!remark.empty()) text += (text.empty() ? "" : " · ") + remark;
  };
  if (const std::optional<Time>& time = result.time) {
    add(result.on == Processor::cpu ? "CPU" : time->clock == Clock::host ? "host clock" : "");
    if (time->round_trip_median_ns)
      add("round trip " + format_duration(*time->round_trip_median_ns));
    for (const Pass& pass : time->passes) add(pass.name + ' ' + format_duration(pass.median_ns));
  }
  if (result.roofline) add(share_text(*result.roofline));
  add(result.note);
  add(memory_text(result));
  add(check_caveats(result));
  add(result.reason);
  return html_text(text);
}

/// The reason has the first finding, unless that is allowed.
std::string defects_html(const Result& result) {
  if (!result.safety || result.safety->defects.size() <= (result.failed() ? 1U : 0U)) return "";
  std::string items;
  for (const Defect& defect : result.safety->defects)
    items += "<li>" + html_text(defect_text(defect)) + "</li>";
  return folded(counted(result.safety->defects.size(), "finding"), "<ul>" + items + "</ul>");
}

std::string counters_html(const Result& result) {
  std::string items;
  for (const auto* list : {&result.counters, &result.counter_ratios})
    for (const Counter& counter : *list)
      items += definition_html(counter.name, format_value(counter.value));
  for (const ShaderStat& stat : result.shader_stats)
    items += definition_html(stat.shader + ' ' + stat.name, format_value(stat.value));
  if (items.empty()) return "";
  return folded("Counters and statistics", "<dl>" + items + "</dl>");
}

std::string timed_cells(const Shown& shown, const TableScale& scale) {
  const Result& result = *shown.result;
  const Summary& summary = result.time->summary;
  std::string rates;
  for (const std::string& rate : rate_texts(result)) rates += "<div>" + html_text(rate) + "</div>";
  const double figure = scale.figure(result);
  const analysis::Rivalry& rivalry = scale.rivalry.at(shown.run);
  return fmt::format(
      R"(<td class="time"><b>{}</b> <small>{}</small></td><td class="rate">{}</td>)"
      R"(<td class="bar"><span>{}</span><span class="{}">{}</span></td><td class="samples">{}</td>)",
      format_duration(summary.median_ns),
      summary.count > 1 ? fmt::format("±{:.1f}%", 100 * summary.relative_interval()) : "", rates,
      figure > 0 ? fmt::format(R"(<i style="width:{:.1f}%"></i>)", 100 * figure / scale.longest)
                 : "",
      rivalry.is_best(result) ? "best" : "behind", rank_text(rivalry, result),
      spread_html(*result.time, scale.reach));
}

std::string case_row(const Shown& shown, const Shown& first, const TableScale& scale,
                     Judgements judgements) {
  constexpr std::size_t widest_in_column = 15;
  const Result& result = *shown.result;
  const std::size_t runs = judgements.size();
  const bool plain = result.status == Status::ok && result.time;
  return fmt::format(
      R"(<tr class="{}{}{}"><th scope="row">{}<span class="name">{}</span>{}</th>{}<td class="remarks">{}{}{}</td></tr>)"
      "\n",
      colour_class(runs == 1 && result.on == Processor::cpu ? 1 : shown.run),
      &first == &shown ? "" : " again",
      display_width(result.variant) > widest_in_column ? " wide" : "", run_badge(shown.run, runs),
      name_html(result.variant), plain ? "" : ' ' + tag_html(name_of(result.status)),
      result.time ? timed_cells(shown, scale) : "", against_earlier_html(shown, first, judgements),
      case_remarks(result) + defects_html(result), counters_html(result));
}

std::string case_table(const std::vector<Shown>& cases, Judgements judgements) {
  const TableScale scale = scale_for(cases);
  std::string rows;
  for (const auto& same : group_by(cases, [](const Shown& shown) { return shown.result->name; }))
    for (const Shown& shown : same) rows += case_row(shown, same.front(), scale, judgements);
  const bool has_rivals =
      std::ranges::any_of(scale.rivalry, [](const auto& of_run) { return !of_run.second.empty(); });
  const std::string headings = fmt::format(
      R"(<thead><tr><th></th><th class="time">median</th><th class="rate"></th><th class="bar"><span>{0}</span>)"
      R"(<span>{1}</span></th><th class="samples"><div><small>−{2:g}%</small> times )"
      R"(<small>+{2:g}%</small></div></th></tr></thead>)",
      scale.rate != nullptr ? "speed: longer is faster" : "time: shorter is faster",
      has_rivals ? "time/best" : "", 100 * scale.reach);
  return fmt::format("<table class=\"cases\"><caption>{}</caption>{}<tbody>\n{}</tbody></table>\n",
                     name_html(cases.front().result->label), scale.longest > 0 ? headings : "",
                     rows);
}

}  // namespace

std::string cases_html(const std::vector<Shown>& cases, Judgements judgements) {
  std::string html;
  for (const auto& alike : group_by(cases, [](const Shown& shown) { return shown.result->label; }))
    html += case_table(alike, judgements);
  return html;
}

}  // namespace vkbench::report
