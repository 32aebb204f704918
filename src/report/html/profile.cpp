#include <fmt/core.h>

#include "report/html/chart.hpp"
#include "report/html/parts.hpp"
#include "report/markup.hpp"
#include "report/profile_text.hpp"
#include "report/text.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

constexpr std::size_t kernels_in_colour = 8;

/// Neighbouring lines differ clearly, and grey is kept for the line of all further kernels.
std::string colour_of_line(std::size_t line) {
  constexpr std::array<std::size_t, palette_size> colours{0, 1, 2, 3, 4, 5, 6, 8, 7, 9, 10, 11};
  return colour_class(colours.at(line % palette_size));
}

std::string ranking_html(std::span<const RankedWork> lines, bool in_colour) {
  std::string items;
  for (const RankedWork& line : lines)
    items += fmt::format(
        R"(<li class="{0}"><b>{1:.1f}%</b><span class="track"><i style="width:{1:.1f}%"></i></span>)"
        R"(<span class="work">{2} <small>{3}</small></span><span>{4}</span><span>{5}</span>)"
        "<span>{6}</span></li>\n",
        colour_of_line(in_colour ? &line - lines.data() : kernels_in_colour), 100 * line.share,
        name_html(line.name), html_text(line.variant), line.profile.calls,
        duration_cell(line.median_ns), format_duration(line.profile.total_ns));
  return R"(<p class="ranking-heads"><span>share</span><span></span><span class="work">kernel</span>)"
         R"(<span>calls</span><span>median</span><span>total</span></p><ol class="ranking">)" +
         items + "</ol>\n";
}

/// A column for each step, in which the lines are stacked by the share of the step that they took.
std::string timeline_html(std::span<const RankedWork> lines, const ProfiledProgram& program) {
  std::size_t steps = 0;
  for (const RankedWork& line : lines) steps = std::max(steps, line.profile.timeline_ns.size());
  if (steps == 0 || program.step_ns <= 0) return "";
  const double full_ns = program.step_ns * std::max(program.devices, 1U);
  std::vector<double> stacked(steps);
  std::string paths;
  for (const RankedWork& line : lines) {
    std::string outline;
    for (std::size_t step = 0; step < line.profile.timeline_ns.size(); ++step) {
      const double height = 100 * line.profile.timeline_ns[step] / full_ns;
      stacked[step] += height;
      if (height > 0)
        outline += fmt::format("M{} {:.2f}h1v{:.2f}h-1z", step, 100 - stacked[step], height);
    }
    paths += fmt::format(R"(<path class="{}" d="{}"><title>{}</title></path>)",
                         colour_of_line(&line - lines.data()), outline,
                         html_text(line.name + ' ' + line.variant));
  }
  const double length_ns = program.step_ns * static_cast<double>(steps);
  return fmt::format(
      R"(<figure class="timeline"><figcaption>Timeline</figcaption><p class="aside">A full column )"
      R"(means that the GPU was busy all of that time. In the space above, it waited for the host.</p>)"
      R"(<svg role="img" aria-label="Timeline" viewBox="0 0 {} 100" preserveAspectRatio="none">{}</svg>)"
      R"(<p class="ticks"><span>first work</span><span>{}</span><span>{}</span></p></figure>)"
      "\n",
      steps, paths, format_duration(length_ns / 2), format_duration(length_ns));
}

}  // namespace

std::string profile_html(std::span<const SavedRun> runs) {
  std::string html;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index].run;
    if (!run.program) continue;
    const std::vector<RankedWork> lines = ranked_work(run, kernels_in_colour);
    html += fmt::format("{}<p>{}{}</p><p class=\"aside\">{} {}</p>\n{}", ranking_html(lines, true),
                        run_badge(index, runs.size()), html_text(program_summary(*run.program)),
                        html_text(profile_caveats(run)), capture_advice,
                        timeline_html(lines, *run.program));
    if (run.results.size() > kernels_in_colour)
      html += folded(fmt::format("All {} kernels", run.results.size()),
                     ranking_html(ranked_work(run, run.results.size()), false));
  }
  return html;
}

}  // namespace vkbench::report
