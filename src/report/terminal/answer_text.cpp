#include "report/terminal/answer_text.hpp"

#include "report/terminal/grid.hpp"

namespace vkbench::report {
namespace {

/// The facts in columns of `height` lines.
std::vector<std::string> fact_lines(std::span<const Fact> facts, std::size_t height,
                                    const Palette& palette) {
  std::vector<std::string> lines(height);
  for (std::size_t first = 0; first < facts.size(); first += height) {
    const auto column = facts.subspan(first, std::min(height, facts.size() - first));
    const auto width_of = [](const Fact& fact) {
      return display_width(printable(fact.name + fact.value));
    };
    const std::size_t widest = width_of(*std::ranges::max_element(column, {}, width_of));
    for (const Fact& fact : column)
      lines[&fact - column.data()] += (first == 0 ? "  " : "    ") + printable(fact.name) +
                                      std::string(1 + widest - width_of(fact), ' ') + ' ' +
                                      palette.paint(printable(fact.value), Style::bold);
  }
  return lines;
}

/// The facts in as few lines as fit the page.
std::string facts_text(std::span<const Fact> facts, const Palette& palette) {
  constexpr std::size_t most_in_one_column = 4;
  const auto fits = [](const std::string& line) { return display_width(line) <= page_width; };
  std::size_t height = facts.size() <= most_in_one_column ? facts.size() : 1;
  while (height < facts.size() && !std::ranges::all_of(fact_lines(facts, height, {}), fits))
    ++height;
  std::string text;
  for (const std::string& line : fact_lines(facts, height, palette)) text += line + '\n';
  return text;
}

}  // namespace

std::string answer_text(const Answer& answer, const Palette& palette, Detail detail) {
  std::string text = palette.paint(wrap("", answer.headline), answer.style) +
                     facts_text(answer.facts, palette) + grid_text(answer.table, palette, detail);
  for (const std::string& note : answer.notes)
    text += palette.paint(wrap("  ", note), answer.table.rows.empty() ? Style::plain : Style::dim);
  return answer.to_paste.empty() ? text : text + "    " + printable(answer.to_paste) + '\n';
}

std::string answers_text(std::span<const Answer> answers, const Palette& palette, Detail detail) {
  std::string text;
  for (const Answer& answer : answers) text += '\n' + answer_text(answer, palette, detail);
  return text;
}

}  // namespace vkbench::report
