#include "report/html/page.hpp"

#include <fmt/format.h>

#include "analysis/memory_curve.hpp"
#include "core/device_text.hpp"
#include "core/group_by.hpp"
#include "report/file/writer.hpp"
#include "report/html/chart.hpp"
#include "report/html/page_style.hpp"
#include "report/html/parts.hpp"
#include "report/markup.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"

namespace vkbench::report {
namespace {

struct Section {
  std::string title;
  std::string html;
};

std::string figure_grid(const std::string& figures) {
  return figures.empty() ? "" : R"(<div class="figures">)" + figures + "</div>\n";
}

std::string page_title(std::span<const SavedRun> runs) {
  const std::string& name = runs.front().run.device.name;
  const bool one_device = std::ranges::all_of(
      runs, [&](const SavedRun& saved) { return saved.run.device.name == name; });
  return one_device ? name : fmt::format("{} runs side by side", runs.size());
}

std::vector<Section> probe_sections(std::span<const SavedRun> runs) {
  std::vector<Shown> all;
  for (std::size_t run = 0; run < runs.size(); ++run)
    for (const Result& result : runs[run].run.results) all.push_back({&result, run});
  std::vector<Section> sections;
  for (const auto& cases : group_by(all, [](const Shown& shown) { return shown.result->probe; })) {
    const auto on_curve = [](const Shown& shown) {
      return analysis::is_on_memory_curve(*shown.result);
    };
    const auto draw = std::ranges::any_of(cases, on_curve) ? cache_figures : sweep_figures;
    const std::string figures = draw(cases, runs.size());
    std::string tables = cases_html(cases, runs.size());
    if (!figures.empty())
      tables = fmt::format("<details><summary>Each size in full</summary>{}</details>\n", tables);
    sections.push_back({cases.front().result->probe, figure_grid(figures) + tables});
  }
  return sections;
}

std::string canary_html(std::span<const SavedRun> runs) {
  const std::string figures = figure_grid(canary_figures(runs));
  if (figures.empty()) return "";
  return R"(<p class="aside">A fixed chain of dependent steps, run before and after each round. )"
         "It takes longer when the clock falls, so a flat line is a steady clock.</p>" +
         figures;
}

std::string set_up_html(std::span<const SavedRun> runs) {
  std::string html;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index].run;
    Params facts{{"command", fmt::to_string(fmt::join(run.command, " "))},
                 {"vkbench", run.version},
                 {"driver", driver_of(run.device)}};
    for (const Params* more : {&run.options, &run.host})
      facts.insert(facts.end(), more->begin(), more->end());
    html += fmt::format("<details><summary>{}{}</summary><dl>", run_badge(index, runs.size()),
                        html_text(runs[index].path));
    for (const auto& [name, value] : facts)
      html +=
          fmt::format("<dt>{}</dt><dd>{}</dd>", html_text(name), html_text(format_value(value)));
    html += "</dl></details>\n";
  }
  return html;
}

}  // namespace

std::string run_letter(std::size_t run) {
  return run < 26 ? std::string(1, static_cast<char>('A' + run)) : std::to_string(run + 1);
}

std::string run_badge(std::size_t run, std::size_t runs) {
  if (runs == 1) return "";
  return fmt::format(R"(<b class="badge {}">{}</b>)", colour_class(run), run_letter(run));
}

std::string report_page(std::span<const SavedRun> runs) {
  std::vector<Section> sections{{"Verdicts", verdicts_html(runs)}};
  sections.push_back({"Roofline", figure_grid(roofline_figures(runs))});
  std::ranges::move(probe_sections(runs), std::back_inserter(sections));
  sections.push_back({"Clock canary", canary_html(runs)});
  sections.push_back({"Set-up", set_up_html(runs)});
  std::erase_if(sections, [](const Section& section) { return section.html.empty(); });

  std::string links;
  std::string body;
  for (std::size_t index = 0; index < sections.size(); ++index) {
    const std::string title = html_text(sections[index].title);
    links += fmt::format(R"(<a href="#s{}">{}</a>)", index, title);
    body += fmt::format("<section id=\"s{}\"><h2>{}</h2>\n{}</section>\n", index, title,
                        sections[index].html);
  }
  return valid_utf8(fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>vkbench: {0}</title>
<style>{1}</style>
</head>
<body>
<header><p>vkbench report</p><h1>{0}</h1><nav>{2}</nav></header>
<main>
{3}</main>
</body>
</html>
)",
                                html_text(page_title(runs)), page_style, links, body));
}

}  // namespace vkbench::report
