#include "report/html/page.hpp"

#include <fmt/format.h>

#include <functional>

#include "analysis/roofline/memory_curve.hpp"
#include "analysis/roofline/roofline.hpp"
#include "base/group_by.hpp"
#include "report/file/writer.hpp"
#include "report/html/page_style.hpp"
#include "report/html/parts.hpp"
#include "report/markup.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "results/device_text.hpp"

namespace vkbench::report {
namespace {

constexpr std::size_t fewest_for_trends = 3;
constexpr std::size_t most_open_rows = 20;
constexpr std::ptrdiff_t most_side_by_side = 8;  // Runs from one device

struct Section {
  std::string title;
  std::string html;
  bool is_open = false;  ///< It holds the page's answer, or is short enough to follow that
};

bool share_a_device_name(std::span<const SavedRun> runs) {
  return std::ranges::all_of(runs, [&](const SavedRun& saved) {
    return saved.run.device.name == runs.front().run.device.name;
  });
}

std::string page_title(std::span<const SavedRun> runs) {
  return share_a_device_name(runs) ? runs.front().run.device.name
                                   : fmt::format("{} runs side by side", runs.size());
}

bool is_from(const SavedRun& saved, const DeviceInfo& device) {
  return analysis::same_device(saved.run.device, device);
}

/// True if the runs are from one device, and have a case in common.
bool are_comparable(const SavedRun& one, const SavedRun& other) {
  const std::vector<Result>& results = one.run.results;
  return is_from(one, other.run.device) &&
         std::ranges::find_first_of(results, other.run.results, {}, &Result::name, &Result::name) !=
             results.end();
}

std::optional<Judgement> judge_run(std::span<const SavedRun> runs, std::size_t run) {
  for (std::size_t earlier = run; earlier-- > 0;)
    if (are_comparable(runs[earlier], runs[run]))
      return Judgement{earlier,
                       analysis::compare(runs.subspan(earlier, 1), runs.subspan(run, 1), {})};
  return std::nullopt;
}

/// Sorts the runs by time, and drops each run of `device` that a later one repeats.
void keep_latest(std::vector<SavedRun>& runs, const DeviceInfo& device) {
  std::ranges::stable_sort(runs, {}, start_time);
  for (auto run = runs.begin(); run != runs.end();) {
    const bool repeated =
        is_from(*run, device) &&
        std::any_of(run + 1, runs.end(), std::bind_front(are_comparable, std::cref(*run)));
    run = repeated ? runs.erase(run) : run + 1;
  }
}

bool has_trends(const analysis::History& history) {
  return std::ranges::any_of(history.trends, [](const analysis::Trend& trend) {
    return trend.points.size() >= fewest_for_trends;
  });
}

/// `cases` are one probe's, from all the runs.
Section probe_section(const std::vector<Shown>& cases, std::span<const SavedRun> runs,
                      Judgements judgements) {
  const Result& first = *cases.front().result;
  const auto on_curve = [](const Shown& shown) {
    return analysis::is_on_memory_curve(*shown.result);
  };
  const auto draw = std::ranges::any_of(cases, on_curve) ? cache_figures : sweep_figures;
  const std::string figures = draw(cases, runs.size());
  Section section{first.probe + ", row by row", cases_html(cases, judgements)};
  if (!figures.empty())
    section.html = figure_grid(figures) + folded("Each size in full", section.html);
  if (runs.size() > 1) return section;

  const Run& run = runs.front().run;
  const bool is_the_subject = !is_survey(run.results) && run.searches.empty() &&
                              (!analysis::is_ceiling(first) || cases.size() == run.results.size());
  // The summary has all that there is to say of a failure.
  section.is_open = is_the_subject && !std::ranges::all_of(run.results, &Result::failed) &&
                    (!figures.empty() || cases.size() <= most_open_rows);
  // The summary has the intervals only if it has a lone job.
  const std::vector<Answer> jobs = offload_answers_by_job(run.results, first.probe);
  if (jobs.size() > 1 || !is_the_subject)
    section.html += folded("Offloading, with intervals", answers_html(jobs));
  return section;
}

std::vector<Section> probe_sections(std::span<const SavedRun> runs, Judgements judgements) {
  std::vector<Shown> all;
  for (std::size_t run = 0; run < runs.size(); ++run)
    for (const Result& result : runs[run].run.results)
      if (!runs[run].run.program) all.push_back({&result, run});
  std::vector<Section> sections;
  for (const auto& cases : group_by(all, [](const Shown& shown) { return shown.result->probe; }))
    sections.push_back(probe_section(cases, runs, judgements));
  return sections;
}

std::string canary_html(std::span<const SavedRun> runs) {
  const std::string figures = figure_grid(canary_figures(runs));
  if (figures.empty()) return "";
  return R"(<p class="aside">A small fixed kernel, run before and after each round. It takes longer )"
         "when a GPU's clock falls, or the host of a software device slows. Flat means "
         "steady.</p>" +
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
                        html_text(file_and_label(runs[index])));
    for (const auto& [name, value] : facts) html += definition_html(name, format_value(value));
    html += "</dl></details>\n";
  }
  return html;
}

/// What sets several runs against each other: their trends, their comparisons, or their devices.
std::vector<Section> sections_across_runs(std::span<const SavedRun> runs, Judgements judgements,
                                          std::span<const analysis::History> histories) {
  Section trends{"History", "", true};
  for (const analysis::History& history : histories) trends.html += history_html(history);
  const bool one_device = std::ranges::all_of(
      runs, [&](const SavedRun& saved) { return is_from(saved, runs.front().run.device); });
  Section compared{"Each run against the one before", "", histories.empty()};
  for (std::size_t run = 0; run < runs.size(); ++run)
    if (judgements[run]) compared.html += judgement_html(*judgements[run], run);
  std::vector<Section> sections{std::move(trends),
                                std::move(compared),
                                {"Side by side", one_device ? "" : devices_html(runs), true}};
  std::erase_if(sections, [](const Section& section) { return section.html.empty(); });
  return sections;
}

std::vector<Section> page_sections(std::span<const SavedRun> runs, Judgements judgements,
                                   std::span<const analysis::History> histories) {
  std::vector<Section> sections = sections_across_runs(runs, judgements, histories);
  const bool leads = sections.empty();
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index].run;
    const bool hides_a_failure = histories.empty() && !judgements[index] &&
                                 std::ranges::any_of(run.results, &Result::failed);
    sections.push_back(
        {runs.size() > 1 ? fmt::format("Run {}: {}", run_letter(index), file_and_label(runs[index]))
         : leads         ? "Summary"
                         : "The latest run",
         run_answers_html(run), leads || hides_a_failure});
  }
  sections.push_back({"Where the GPU's time went", profile_html(runs), leads});
  sections.push_back({"What each setting does", settings_html(runs), leads});
  sections.push_back({"Roofline", roofline_html(runs)});
  for (Section& section : probe_sections(runs, judgements))
    sections.emplace_back(std::move(section)).is_open &= leads;
  sections.push_back({"Clock canary", canary_html(runs)});
  sections.push_back({"Set-up", set_up_html(runs)});
  std::erase_if(sections, [](const Section& section) { return section.html.empty(); });
  return sections;
}

}  // namespace

void PageContent::add(SavedRun saved) {
  digests_.push_back(analysis::digest_of(saved));
  saved.run = prepared_for_reading(std::move(saved.run));
  in_full_.push_back(std::move(saved));
  const DeviceInfo& device = digests_.back().saved.run.device;
  const auto is_alike = [&](const SavedRun& other) { return is_from(other, device); };
  if (std::ranges::count_if(digests_, is_alike, &analysis::RunDigest::saved) > most_side_by_side)
    keep_latest(in_full_, device);
}

std::string PageContent::html() && {
  std::vector<analysis::History> histories =
      analysis::trace_histories(std::move(digests_), usual_threshold);
  std::erase_if(histories, std::not_fn(has_trends));
  // Two runs are the old and the new, whichever was measured first.
  if (!histories.empty()) std::ranges::stable_sort(in_full_, {}, start_time);
  std::vector<std::optional<Judgement>> judgements;
  judgements.reserve(in_full_.size());
  for (std::size_t run = 0; run < in_full_.size(); ++run)
    judgements.push_back(judge_run(in_full_, run));

  // The list of many runs would push their trends off the first screen.
  const std::string runs = run_list_html(in_full_, judgements, !share_a_device_name(in_full_));
  const bool runs_lead = histories.empty() || in_full_.size() == 1;
  std::vector<Section> sections = page_sections(in_full_, judgements, histories);
  if (!runs_lead) sections.insert(sections.begin() + 1, {"What passed in each run", runs});
  std::string body;
  for (const auto& [title, html, is_open] : sections)
    body +=
        fmt::format("<details class=\"section\"{}><summary><h2>{}</h2></summary>\n{}</details>\n",
                    is_open ? " open" : "", html_text(title), html);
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
<header><p>vkbench report</p><h1>{0}</h1>{2}</header>
<main>
{3}</main>
</body>
</html>
)",
                                html_text(page_title(in_full_)), page_style, runs_lead ? runs : "",
                                body));
}

}  // namespace vkbench::report
