#include <fmt/format.h>

#include "base/group_by.hpp"
#include "report/answers/parts.hpp"
#include "report/summary.hpp"
#include "results/axes.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

bool has_limit(const Result* kernel) { return kernel->roofline.has_value(); }

/// The sides of `ab` and the stages of a decoder have answers of their own.
bool has_another_answer(const Result* kernel) {
  return kernel->time->paired.has_value() || is_decoder_stage(*kernel);
}

std::string speed_text(const Result& kernel) {
  const std::optional<Rate> rate = rate_of(kernel, analysis::telling_rate(std::array{&kernel}));
  return rate ? format_rate(*rate) : "";
}

}  // namespace

std::vector<const Result*> best_kernels(std::span<const Result> results) {
  std::vector<const Result*> kernels = addresses_of(results);
  std::erase_if(kernels, [](const Result* result) {
    return result->role != CaseRole::kernel || result->on != Processor::gpu ||
           is_contended(*result);
  });
  std::vector<const Result*> best;
  for (const std::vector<const Result*>& rivals :
       group_by(kernels, [](const Result* one) { return std::pair(one->probe, one->label); }))
    if (const Result* fastest = analysis::Ranking(rivals).best()) best.push_back(fastest);
  return best;
}

void add_best_kernels(AnswerList& list, std::span<const Result> results) {
  const std::vector<const Result*> kernels = best_kernels(results);
  const bool any_limit = std::ranges::any_of(kernels, has_limit);
  if (!any_limit && (kernels.size() < 2 || std::ranges::any_of(kernels, has_another_answer)))
    return;
  Answer answer{any_limit ? "Each job's best speed, against the limit that binds it"
                          : "Each job's best speed"};
  answer.table.columns = {
      {"job", Align::left}, {"kernel", Align::left, 1}, {"time"}, {"speed"}, {"share"},
      {"", Align::left, 3}, {"of limit", Align::left}};
  std::optional<double> launch_ns;
  for (const Result* kernel : kernels) {
    std::vector<Cell> cells{{short_title(*kernel, kernels)},
                            {kernel->variant, Style::dim},
                            {format_duration(kernel->time->summary.median_ns)},
                            {speed_text(*kernel), Style::bold}};
    if (const std::optional<Roofline>& limit = kernel->roofline) {
      cells.insert(cells.end(), {{percent_text(limit->share)},
                                 {.text = "", .bar = limit->share},
                                 {name_of(limit->bound)}});
      if (limit->bound == Bound::launch)
        launch_ns = limit->least_ns * kernel->time->operations.value_or(1);
    } else if (any_limit) {
      cells.insert(cells.end(), {{}, {}, {"none binds", Style::dim}});
    }
    answer.table.rows.push_back({std::move(cells)});
  }
  if (launch_ns)
    answer.notes.push_back(
        fmt::format("Where the limit is launch ({}), the job is too small to fill the device.",
                    format_duration(*launch_ns)));
  list.answers.push_back(std::move(answer));
}

Answer side_by_side_answer(std::span<const SavedRun> runs, std::span<const std::string> headings) {
  struct Entry {
    Fact fact;
    std::size_t run;
  };
  std::vector<Entry> entries;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const std::vector<Result>& results = runs[run].run.results;
    for (const Result* kernel : best_kernels(results)) {
      const double ns = kernel->time->summary.median_ns;
      entries.push_back({{kernel->probe + ' ' + kernel->label, format_duration(ns), 1 / ns}, run});
    }
    for (Fact& fact : limit_facts(results)) entries.push_back({std::move(fact), run});
  }
  Answer answer{.headline = "Each job's best time, and each limit",
                .notes = {"A bar shows speed, as a share of the row's fastest."}};
  answer.table.columns = {{"", Align::left}};
  for (const std::string& heading : headings) answer.table.columns.push_back({heading});
  for (const std::vector<Entry>& alike :
       group_by(entries, [](const Entry& entry) { return entry.fact.name; })) {
    double best = 0;
    for (const Entry& entry : alike) best = std::max(best, entry.fact.speed);
    std::vector<Cell> cells(1 + runs.size());
    cells.front().text = alike.front().fact.name;
    for (const auto& [fact, run] : alike)
      cells[1 + run] = alike.size() == 1
                           ? Cell{fact.value}
                           : Cell{fact.value, fact.speed == best ? Style::bold : Style::plain,
                                  fact.speed / best};
    answer.table.rows.push_back({std::move(cells)});
  }
  // What only one run measured compares nothing.
  std::ranges::stable_partition(answer.table.rows, [](const Row& row) {
    return std::ranges::any_of(row.cells, [](const Cell& cell) { return cell.bar.has_value(); });
  });
  return answer;
}

}  // namespace vkbench::report
