#include <fmt/core.h>

#include <filesystem>

#include "report/history_formats.hpp"
#include "report/html/chart.hpp"
#include "report/html/parts.hpp"
#include "report/markup.hpp"
#include "report/summary.hpp"
#include "results/device_text.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

constexpr std::size_t most_marked_runs = 60;

std::string clipped(std::string_view text, std::size_t width) {
  return display_width(text) <= width ? std::string(text) : fmt::format("{:.{}}…", text, width - 1);
}

/// A tick has its run's date, and under that its label, or with none its time of day.
Axis runs_axis(const History& history) {
  const auto run_at = [&history](double index) -> const SavedRun& {
    return history.runs[std::min(static_cast<std::size_t>(index), history.runs.size() - 1)];
  };
  return {"runs, in order",
          Axis::Scale::index,
          [=](double index) { return fmt::format("{:.10}", start_text(run_at(index))); },
          [=](double index) {
            const std::string start = start_text(run_at(index));
            const std::string& label = run_at(index).run.label;
            return clipped(label.empty() ? start.substr(start.find(' ') + 1) : label, 10);
          },
          {static_cast<double>(history.runs.size() - 1)}};
}

/// The typical time between each step and the next, with each step named after its run.
Series levels_series(const History& history, const Trend& trend) {
  Series levels{"typical time", 1, Series::Line::dashed, Series::Mark::none};
  for (const TrendStep& step : trend.steps) {
    const SavedRun& saved = history.runs[step.run];
    const std::string name = saved.run.label.empty()
                                 ? std::filesystem::path(saved.path).filename().string()
                                 : saved.run.label;
    const double x = static_cast<double>(step.run) - 0.5;
    if (levels.points.empty())
      levels.points.push_back({static_cast<double>(trend.points.front().run), step.old_ns});
    levels.points.push_back({x, step.old_ns});
    levels.points.push_back(
        {x, (step.old_ns + step.new_ns) / 2, "",
         fmt::format("{}x time at {}", format_figure(step.ratio.value), clipped(name, 12))});
    levels.points.push_back({x, step.new_ns});
  }
  if (trend.drift && trend.steps.empty())
    levels.points = {
        {static_cast<double>(trend.points.front().run), trend.drift->new_ns / trend.drift->ratio},
        {static_cast<double>(trend.points.back().run), trend.drift->new_ns}};
  if (!trend.steps.empty())
    levels.points.push_back(
        {static_cast<double>(trend.points.back().run), trend.steps.back().new_ns});
  return levels;
}

std::string trend_figure(const History& history, const Trend& trend) {
  const bool marked = history.runs.size() <= most_marked_runs;
  Series times{"each run", 0, Series::Line::solid, marked ? Series::Mark::dot : Series::Mark::none};
  for (const auto& [run, ns, failed] : trend.points)
    if (ns)
      times.points.push_back(
          {static_cast<double>(run), *ns,
           marked ? run_mention(history.runs[run]) + ": " + format_duration(*ns) : ""});
  const auto failures = std::ranges::count(trend.points, true, &analysis::TrendPoint::failed);
  return chart_figure(
      {trend_title(trend),
       runs_axis(history),
       duration_axis("median time, lower is faster", Axis::Scale::close_up),
       {std::move(times), levels_series(history, trend)},
       failures > 0 ? fmt::format("It failed, and so has no time, in {} of the runs.", failures)
                    : ""});
}

std::string runs_html(const History& history) {
  std::string items;
  for (const SavedRun& saved : history.runs)
    items += definition_html(start_text(saved), file_and_label(saved));
  return folded("The runs, in order", "<dl>" + items + "</dl>");
}

}  // namespace

std::string history_html(const History& history) {
  constexpr std::size_t most_unfolded = 6;
  const Cell headline = history_headline(history);
  Answer answer{headline.text, headline.style};
  answer.table.columns = {{"case", Align::left}, {"change", Align::left}, {"", Align::left}};
  answer.notes = {history_summary(history),
                  device_line(history.runs.front().run.device) + ": " + history_extent(history)};
  for (const std::string& warning : history.warnings) answer.notes.push_back("warning: " + warning);
  std::string shown;
  std::string notable;
  std::string steady;
  for (const Trend& trend : history.trends) {
    for (const Event& event : events_of(history, trend))
      answer.table.rows.push_back(
          {{{trend_title(trend)}, {event.kind, event.style}, {event.text}}});
    const bool is_early =
        &trend < history.trends.data() + std::min(most_unfolded, history.trends.size());
    const bool is_wanted = trend.is_notable() || history.trends.size() <= most_unfolded;
    (!is_wanted ? steady : is_early ? shown : notable) += trend_figure(history, trend);
  }
  return answers_html({&answer, 1}) + figure_grid(shown) +
         folded("The other cases that changed", figure_grid(notable)) +
         folded("The cases with no change", figure_grid(steady)) + runs_html(history);
}

}  // namespace vkbench::report
