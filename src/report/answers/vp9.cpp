#include <fmt/format.h>

#include "report/answers/parts.hpp"
#include "report/summary.hpp"
#include "results/axes.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

const Verdict* verdict_with(const Run& run, std::string_view value) {
  const auto found = std::ranges::find_if(
      run.verdicts, [&](const Verdict& verdict) { return number_in(verdict, value).has_value(); });
  return found == run.verdicts.end() ? nullptr : &*found;
}

std::vector<Cell> share_cells(std::string name, double share, Style style) {
  return {{std::move(name), style}, {percent_text(share), style}, {"", style, share}};
}

/// Empty unless the verdict is on one stage of the decoder.
std::optional<Row> stage_row(const Verdict& verdict, const Run& run) {
  const auto gpu = std::ranges::find(run.results, text_param(verdict.values, "gpu"), &Result::name);
  if (gpu == run.results.end()) return std::nullopt;
  const auto stage = std::ranges::find(gpu->axes, CaseAxis::Job::stage, &CaseAxis::job);
  const std::optional<double> value = number_in(verdict, "r");
  if (stage == gpu->axes.end() || !value) return std::nullopt;
  const analysis::SpeedRatio r{{*value, number_in(verdict, "r_low").value_or(*value),
                                number_in(verdict, "r_high").value_or(*value)}};
  const double gain = number_in(verdict, "gain").value_or(0);
  Row row{share_cells(stage->text, number_in(verdict, "share").value_or(0), Style::plain)};
  row.cells.insert(row.cells.end(),
                   {speed_cell(r),
                    band_cell(r),
                    {r.interval_text(), Style::dim},
                    gain > 0 ? Cell{'+' + percent_text(gain), Style::good} : Cell{"none"}});
  return row;
}

}  // namespace

void add_decoder_stages(AnswerList& list, const Run& run) {
  const Verdict* time = verdict_with(run, "share_parsing");
  const Verdict* whole = verdict_with(run, "gain_if_free");
  if (time == nullptr || whole == nullptr) return;
  const auto of = [](const Verdict* verdict, const char* name) {
    return number_in(*verdict, name).value_or(0);
  };
  const std::string alone = format_figure(of(time, "frames_per_s"));
  Answer answer =
      of(whole, "gain") > 0
          ? Answer{fmt::format("Offloading could add at most {}: from {} to {} frames a second",
                               percent_text(of(whole, "gain")), alone,
                               format_figure(of(whole, "frames_per_s"))),
                   Style::good}
          : Answer{fmt::format("Nothing is worth offloading: one core decodes {} frames a second",
                               alone),
                   Style::bad};
  answer.table.columns = {{"stage", Align::left}, {"time"},
                          {"", Align::left, 2},   {"R"},
                          {"band", Align::left},  {"95% interval", Align::left, 1},
                          {"speed gain"}};
  double timed_share = 0;
  bool has_doubt = false;
  for (const Verdict& verdict : run.verdicts) {
    std::optional<Row> row = stage_row(verdict, run);
    if (!row) continue;
    answer.table.rows.push_back(*std::move(row));
    timed_share += of(&verdict, "share");
    has_doubt |= find_param(verdict.values, "clear") == Value{false};
    list.covered.insert(verdict.name);
  }
  const double parsing = of(time, "share_parsing");
  const double intra = of(time, "share_intra_prediction");
  for (const auto& [name, share] : {std::pair{"parsing", parsing},
                                    {"intra-prediction", intra},
                                    {"all else", 1 - timed_share - parsing - intra}})
    answer.table.rows.push_back({share_cells(name, std::max(share, 0.0), Style::dim)});
  answer.notes = {
      fmt::format("Time is a stage's share of one core's decoding with {}. R is the GPU's speed "
                  "over that core's. Stages with no R were not timed on the GPU.",
                  text_param(time->values, "decoder")),
      fmt::format("Each gain is for one stage alone, and two would give more than their sum. "
                  "It is an upper bound, which leaves out transfers, submissions and blocks that "
                  "wait for their neighbours. If the timed stages took no time at all, the decoder "
                  "would gain {}.",
                  percent_text(of(whole, "gain_if_free")))};
  if (has_doubt) answer.notes.emplace_back(within_noise_note);
  list.covered.insert({time->name, whole->name});
  list.answers.push_back(std::move(answer));
}

}  // namespace vkbench::report
