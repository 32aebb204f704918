#include "analysis/offload/offload.hpp"

#include <fmt/format.h>

#include "analysis/findings.hpp"
#include "base/group_by.hpp"
#include "report/answers/parts.hpp"
#include "report/verdicts/verdicts.hpp"
#include "results/axes.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

using analysis::FastestRows;
using analysis::SpeedRatio;

constexpr const char* stays = "data stays";
constexpr const char* travels = "data travels";

/// Whether offloading pays, against the strongest CPU row that was timed.
struct Advice {
  const char* brief;
  const char* in_full;
  Style style;
};

std::optional<SpeedRatio> ratio_of(const Result* gpu, const Result* cpu) {
  if (gpu == nullptr || cpu == nullptr) return std::nullopt;
  return analysis::speed_ratio(*gpu, *cpu);
}

Advice advice_for(const FastestRows& job) {
  const Result* cpu = job.all_cores != nullptr ? job.all_cores : job.one_core;
  const SpeedRatio staying = analysis::speed_ratio(*job.gpu, *cpu);
  if (staying.loses()) return {"no", "does not pay", Style::bad};
  if (!staying.wins()) return {"unclear", "may not pay: it is within the noise", Style::caution};
  if (ratio_of(job.transfer, cpu).value_or(SpeedRatio{}).wins())
    return {"yes", "pays, even with upload and download", Style::good};
  return {"if it stays", "pays if the data stays on the GPU", Style::caution};
}

/// A decoder's stages are left out, since each is weighed by its share of the decoder's time.
std::vector<FastestRows> offload_jobs(std::span<const Result> results) {
  std::vector<FastestRows> jobs;
  for (const std::span<const Result> of_probe : results_by_probe(results))
    for (const FastestRows& job : analysis::fastest_by_job(of_probe))
      if ((job.one_core != nullptr || job.all_cores != nullptr) && !is_decoder_stage(*job.gpu))
        jobs.push_back(job);
  return jobs;
}

/// True if any of the job's ratios is within the noise.
bool has_doubt(const FastestRows& job) {
  for (const Result* gpu : {job.gpu, job.transfer})
    for (const Result* cpu : {job.one_core, job.all_cores})
      if (const std::optional<SpeedRatio> ratio = ratio_of(gpu, cpu); ratio && !ratio->is_clear())
        return true;
  return false;
}

/// Such as "GREEN from 1x, YELLOW from 0.5x and RED below".
std::string band_scale() {
  std::vector<std::string> steps;
  for (const analysis::Band& band : analysis::bands)
    if (band.from > 0) steps.push_back(fmt::format("{} from {:g}x", band.name, band.from));
  return fmt::format("{} and {} below", fmt::join(steps, ", "), analysis::bands.back().name);
}

struct RatioText {
  Cell figure;
  std::string interval;

  Cell in_one_cell() const {
    return {interval.empty() ? "" : figure.text + ' ' + interval, figure.style};
  }
};

RatioText ratio_text(const std::optional<SpeedRatio>& ratio, bool is_r) {
  if (!ratio) return {};
  const Cell word = is_r ? band_cell(*ratio)
                         : Cell{ratio->wins()    ? "wins"
                                : ratio->loses() ? "loses"
                                                 : "ties",
                                speed_cell(*ratio).style};
  return {{speed_cell(*ratio).text + ' ' + word.text, word.style},
          '(' + ratio->interval_text() + ')'};
}

/// Small ratios take many digits, so their intervals go on a row of their own.
void add_ratio_rows(Table& table, const char* name, const Result* gpu, const FastestRows& job) {
  constexpr std::size_t widest_cell = 31;  // Two of them fill a terminal's line
  const RatioText one = ratio_text(ratio_of(gpu, job.one_core), true);
  const RatioText all = ratio_text(ratio_of(gpu, job.all_cores), false);
  if (std::max(one.in_one_cell().text.size(), all.in_one_cell().text.size()) <= widest_cell) {
    table.rows.push_back({{{name}, one.in_one_cell(), all.in_one_cell()}});
    return;
  }
  table.rows.push_back({{{name}, one.figure, all.figure}});
  table.rows.push_back({{{}, {one.interval, Style::dim}, {all.interval, Style::dim}}});
}

Answer job_answer(const FastestRows& job) {
  const Advice advice = advice_for(job);
  Answer answer{fmt::format("Offloading {} {} {}", job.gpu->probe, job.job.label(), advice.in_full),
                advice.style};
  answer.table.columns = {{"GPU's speed", Align::left},
                          {"over one core (R)", Align::left},
                          {"over all cores", Align::left}};
  for (const auto& [name, gpu] : {std::pair{stays, job.gpu}, {travels, job.transfer}})
    if (gpu != nullptr) add_ratio_rows(answer.table, name, gpu, job);
  std::vector<std::string> times;
  for (const Result* row : {job.gpu, job.transfer, job.one_core,
                            job.all_cores == job.one_core ? nullptr : job.all_cores})
    if (row != nullptr)
      times.push_back((row == job.transfer ? "with upload and download" : row->variant) + ' ' +
                      format_duration(row->time->end_to_end_ns()));
  answer.notes = {
      fmt::format("Above 1x the GPU is faster. {}Brackets hold the 95% interval, which allows for "
                  "a CPU's changing speed.",
                  job.one_core != nullptr ? "R is " + band_scale() + ". " : ""),
      fmt::format("From submit to completion: {}.", fmt::join(times, ", "))};
  if (has_doubt(job)) answer.notes.emplace_back(within_noise_note);
  return answer;
}

Answer jobs_answer(std::span<const FastestRows> jobs) {
  Answer answer{"What is worth offloading: the GPU's speed over the CPU's"};
  answer.table.columns = {{"job", Align::left},
                          {"one core", Align::right, 0, stays},
                          {"band", Align::left, 1, stays},
                          {"all cores", Align::right, 0, stays},
                          {"one core", Align::right, 2, travels},
                          {"all cores", Align::right, 0, travels},
                          {"pays?", Align::left}};
  std::vector<const Result*> kernels;
  std::ranges::transform(jobs, std::back_inserter(kernels), &FastestRows::gpu);
  for (const FastestRows& job : jobs) {
    const auto cell = [](const Result* gpu, const Result* cpu) {
      const std::optional<SpeedRatio> ratio = ratio_of(gpu, cpu);
      return ratio ? speed_cell(*ratio) : Cell{};
    };
    const std::optional<SpeedRatio> r = ratio_of(job.gpu, job.one_core);
    const Advice advice = advice_for(job);
    answer.table.rows.push_back({{{short_title(*job.gpu, kernels)},
                                  cell(job.gpu, job.one_core),
                                  r ? band_cell(*r) : Cell{},
                                  cell(job.gpu, job.all_cores),
                                  cell(job.transfer, job.one_core),
                                  cell(job.transfer, job.all_cores),
                                  {advice.brief, advice.style}}});
  }
  answer.notes = {fmt::format(
      "Above 1x the GPU is faster, from submit to completion. The first ratio, R, is {}. "
      "Data travels by upload and download, and a blank was not measured.",
      band_scale())};
  if (std::ranges::any_of(jobs, has_doubt))
    answer.notes.back() += std::string(" ") + within_noise_note;
  return answer;
}

std::string crossover_text(const findings::Crossover::Point& point) {
  if (point.wins) return point.is_smallest ? "every size tried" : "from " + point.job.size;
  return point.close_from.empty() ? "no size tried" : "ties from " + point.close_from;
}

Answer crossover_answer(const findings::Crossover& crossover) {
  Answer answer{"Where the GPU wins" + (crossover.series.empty() ? "" : " on " + crossover.series)};
  answer.table.columns = {
      {"", Align::left}, {"against one core", Align::left}, {"against all cores", Align::left}};
  for (const auto& points :
       group_by(crossover.points, &findings::Crossover::Point::with_transfers)) {
    Row row{{{points.front().with_transfers ? travels : stays}, {}, {}}};
    for (const findings::Crossover::Point& point : points) {
      row.cells[point.all_cores ? 2 : 1] = {crossover_text(point),
                                            point.wins ? Style::good : Style::plain};
      if (point.wins && !point.close_from.empty())
        row.notes.push_back(fmt::format("it ties with {} from {}",
                                        point.all_cores ? "all cores" : "one core",
                                        point.close_from));
    }
    answer.table.rows.push_back(std::move(row));
  }
  return answer;
}

Answer concurrent_answer(std::span<const Verdict> verdicts) {
  Answer answer{.headline = "The GPU and the CPU at work together",
                .notes = {"The gain is their speed together over the CPU's alone."}};
  answer.table.columns = {{"job", Align::left},           {"GPU", Align::right, 1},
                          {"CPU", Align::right, 1},       {"together"},
                          {"CPU alone", Align::right, 2}, {"gain"}};
  for (const Verdict& verdict : verdicts) {
    const auto& rates = std::get<findings::Concurrent>(verdict.finding->facts);
    const double total = rates.gpu + rates.cpu;
    answer.table.rows.push_back({{{rates.label},
                                  {format_count(rates.gpu)},
                                  {format_count(rates.cpu)},
                                  {format_count(total)},
                                  {format_count(rates.cpu_alone)},
                                  {format_figure(total / rates.cpu_alone) + 'x', Style::bold}}});
    if (&verdict == verdicts.data())
      answer.headline += fmt::format(", in {}s a second", rates.item);
  }
  return answer;
}

/// What probes have added to the end of their offload verdicts.
std::vector<std::string> probes_advice(const Run& run, std::span<const Verdict> standard) {
  std::vector<std::string> advice;
  for (const Verdict& own : run.verdicts) {
    const auto plain = std::ranges::find(standard, own.name, &Verdict::name);
    const std::string text = sentence_of(own, run.device);
    if (plain != standard.end() && text.starts_with(plain->text + ' '))
      advice.push_back(text.substr(plain->text.size() + 1));
  }
  return advice;
}

}  // namespace

Cell speed_cell(const SpeedRatio& ratio) {
  return {fmt::format("{}{}x", ratio.is_clear() ? "" : "~", format_figure(ratio.value)),
          ratio.wins()    ? Style::good
          : ratio.loses() ? Style::bad
                          : Style::caution};
}

Cell band_cell(const SpeedRatio& r) {
  const analysis::Band& band = analysis::band_of(r.value);
  return {band.name, band.from >= 1 ? Style::good : band.from > 0 ? Style::caution : Style::bad};
}

std::vector<Answer> offload_answers_by_job(std::span<const Result> results,
                                           std::string_view probe) {
  std::vector<Answer> answers;
  for (const FastestRows& job : offload_jobs(results))
    if (job.gpu->probe == probe) answers.push_back(job_answer(job));
  return answers;
}

void add_offload(AnswerList& list, const Run& run, std::span<const Result> results, Detail detail) {
  if (const std::vector<Verdict> shared = analysis::concurrent_verdicts(results); !shared.empty()) {
    list.answers.push_back(concurrent_answer(shared));
    list.cover(shared);
  }
  const std::vector<FastestRows> jobs = offload_jobs(results);
  if (jobs.empty()) return;
  if (jobs.size() > 1 && detail == Detail::summary)
    list.answers.push_back(jobs_answer(jobs));
  else
    std::ranges::transform(jobs, std::back_inserter(list.answers), job_answer);

  for (const std::span<const Result> of_probe : results_by_probe(results)) {
    const std::vector<Verdict> standard = worded(analysis::offload_verdicts(of_probe), {});
    const std::vector<Verdict> crossovers = analysis::crossover_verdicts(of_probe);
    list.cover(standard);
    list.cover(crossovers);
    if (is_survey(results)) continue;
    std::ranges::move(probes_advice(run, standard), std::back_inserter(list.answers.back().notes));
    for (const Verdict& verdict : crossovers)
      list.answers.push_back(
          crossover_answer(std::get<findings::Crossover>(verdict.finding->facts)));
  }
}

}  // namespace vkbench::report
