#include "report/history_formats.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "report/file/writer.hpp"
#include "report/markup.hpp"
#include "report/summary.hpp"
#include "results/device_text.hpp"
#include "stats/statistics.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

std::string step_text(const History& history, const TrendStep& step) {
  std::vector<std::string> parts{
      fmt::format("{}x the time, {} → {}, since {}", format_figure(step.ratio.value),
                  format_duration(step.old_ns), format_duration(step.new_ns),
                  run_mention(history.runs[step.run]))};
  if (step.shaders_changed)
    parts.emplace_back(*step.shaders_changed ? "its shaders changed"
                                             : "its shaders stayed the same");
  std::ranges::copy(step.coincidences, std::back_inserter(parts));
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string past_failures_text(const History& history, std::span<const std::size_t> runs) {
  const std::string first = run_mention(history.runs[runs.front()]);
  if (runs.size() == 1) return "a wrong answer or an error, in " + first;
  return fmt::format("a wrong answer or an error, in {} runs from {} to {}", runs.size(), first,
                     run_mention(history.runs[runs.back()]));
}

/// Draws a character for each run, or for each few runs if there are many. Higher is slower.
std::string sparkline(std::span<const analysis::TrendPoint> points) {
  constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const std::size_t width = std::min<std::size_t>(points.size(), 40);
  std::vector<analysis::TrendPoint> columns(width);
  double least = HUGE_VAL;
  double most = 0;
  for (std::size_t column = 0; column < width; ++column) {
    std::vector<double> times_ns;
    for (std::size_t run = column * points.size() / width;
         run < (column + 1) * points.size() / width; ++run) {
      columns[column].failed |= points[run].failed;
      if (points[run].ns) times_ns.push_back(*points[run].ns);
    }
    if (times_ns.empty()) continue;
    const double ns = columns[column].ns.emplace(median(std::move(times_ns)));
    least = std::min(least, ns);
    most = std::max(most, ns);
  }
  const double range = std::log(std::max(most / least, 1 + usual_threshold));
  std::string line;
  for (const auto& [run, ns, failed] : columns)
    line += failed ? "×"
            : ns   ? bars.at(std::lround(std::log(*ns / least) / range * (bars.size() - 1)))
                   : "·";
  return line;
}

std::string history_table(const History& history, const Palette& palette) {
  const Cell headline = history_headline(history);
  std::string text = palette.paint(wrap("", headline.text), headline.style) +
                     wrap("  ", history_summary(history)) +
                     wrap("  ", device_line(history.runs.front().run.device)) +
                     wrap("  ", history_extent(history));
  for (const std::string& warning : history.warnings) text += wrap("warning: ", warning);
  for (const Trend& trend : history.trends) {
    if (!trend.is_notable()) continue;
    text += fmt::format("\n{}  {}\n", palette.paint(printable(trend_title(trend)), Style::bold),
                        sparkline(trend.points));
    for (const Event& event : events_of(history, trend))
      text += palette.paint(wrap(fmt::format("  {:9}", event.kind), event.text), event.style);
  }
  if (std::ranges::none_of(history.trends, &Trend::is_notable)) return text;
  return text + '\n' +
         palette.paint(wrap("",
                            "Bars follow the runs, and a taller one is slower. "
                            "`vkbench report FILE... -o page.html` draws every case."),
                       Style::dim);
}

std::string history_markdown(const History& history) {
  std::vector<std::vector<std::string>> rows;
  for (const Trend& trend : history.trends)
    for (const Event& event : events_of(history, trend))
      rows.push_back({trend_title(trend), sparkline(trend.points), event.kind, event.text});
  std::vector<std::string> remarks{history_extent(history)};
  for (const std::string& warning : history.warnings) remarks.push_back("warning: " + warning);
  return fmt::format("### vkbench on {}\n\n**{}**\n{}\n{}",
                     markdown_text(device_line(history.runs.front().run.device)),
                     history_summary(history), markdown_list(remarks),
                     markdown_table({"Case", "Time", "Change", "When"}, rows));
}

}  // namespace

std::string run_mention(const SavedRun& saved) {
  return file_and_label(saved) + (saved.run.started.empty() ? "" : " of " + start_text(saved));
}

std::string history_extent(const History& history) {
  return fmt::format("{}, from {} to {}", counted(history.runs.size(), "run"),
                     run_mention(history.runs.front()), run_mention(history.runs.back()));
}

Cell history_headline(const History& history) {
  const auto worse = std::ranges::count_if(history.trends, [&](const Trend& trend) {
    return std::ranges::count(events_of(history, trend), Style::bad, &Event::style) > 0;
  });
  if (worse == 0) return {"No case got worse", Style::good};
  return {fmt::format("{} of {} got worse", worse, counted(history.trends.size(), "case")),
          Style::bad};
}

std::string history_summary(const History& history) {
  std::size_t stepped = 0;
  std::size_t slower = 0;
  std::size_t steps = 0;
  for (const Trend& trend : history.trends) {
    stepped += trend.steps.empty() ? 0 : 1;
    steps += trend.steps.size();
    slower += std::ranges::count_if(trend.steps, &TrendStep::is_slower);
  }
  std::string text =
      fmt::format("Steps of over {:g}% stand out from the noise in {} of {}",
                  100 * history.threshold, stepped, counted(history.trends.size(), "case"));
  if (steps > 0) text += fmt::format(": {} slower, {} faster", slower, steps - slower);
  if (history.runs.size() == 1) text = "One run shows no change; give more files from this device";
  const auto add_count = [&](const auto& holds, std::string_view phrase) {
    if (const auto count = std::ranges::count_if(history.trends, holds); count > 0)
      text += fmt::format("; {} {}", count, phrase);
  };
  add_count([](const Trend& trend) { return trend.drift.has_value(); }, "crept");
  add_count(&Trend::fails_now, "failing when last run");
  add_count([](const Trend& trend) { return !trend.past_failures().empty(); }, "failed earlier");
  add_count([](const Trend& trend) { return trend.gone_since.has_value(); }, "gone");
  return text;
}

std::vector<Event> events_of(const History& history, const Trend& trend) {
  std::vector<Event> events;
  events.reserve(trend.steps.size());
  for (const TrendStep& step : trend.steps)
    events.push_back({step.is_slower() ? "slower" : "faster",
                      step.is_slower() ? Style::bad : Style::good, step_text(history, step)});
  if (const std::optional<analysis::Drift>& drift = trend.drift)
    events.push_back(
        {"crept", drift->ratio > 1 ? Style::bad : Style::good,
         fmt::format("{}x the time, {} → {}, little by little from the first run to the last",
                     format_figure(drift->ratio), format_duration(drift->new_ns / drift->ratio),
                     format_duration(drift->new_ns))});
  if (const std::vector<std::size_t> runs = trend.past_failures(); !runs.empty())
    events.push_back({"failed", Style::caution, past_failures_text(history, runs)});
  if (trend.gone_since)
    events.push_back({"gone", Style::bad,
                      "missing or skipped, since " + run_mention(history.runs[*trend.gone_since])});
  if (trend.fails_now())
    events.push_back(
        {"failing", Style::bad,
         "a wrong answer or an error, since " + run_mention(history.runs[trend.failing_since()])});
  return events;
}

std::string trend_title(const Trend& trend) {
  return trend.name + (trend.unverified ? " (unverified)" : "");
}

std::string render(std::span<const History> histories, const std::string& format,
                   const Palette& palette) {
  if (format == "json") return history_json(histories);
  std::vector<std::string> parts;
  for (const History& history : histories)
    parts.push_back(format == "markdown" ? history_markdown(history)
                                         : history_table(history, palette));
  return valid_utf8(fmt::to_string(fmt::join(parts, "\n")));
}

std::vector<std::string> history_format_names() { return {"table", "json", "markdown"}; }

}  // namespace vkbench::report
