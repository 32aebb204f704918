#include "report/terminal/profile_table.hpp"

#include <fmt/core.h>

#include "report/profile_text.hpp"
#include "report/terminal/device_list.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {

std::string profile_table(const Run& run, std::size_t top, const Palette& palette) {
  constexpr auto left = Grid::Align::left;
  constexpr double bar_columns = 10;
  const std::vector<RankedWork> lines = ranked_work(run, top);
  double largest = 0.01;
  for (const RankedWork& line : lines) largest = std::max(largest, line.share);
  Grid grid({{"share"}, {"", left}, {"calls"}, {"median"}, {"total"}, {"kernel", left}});
  for (const RankedWork& line : lines)
    grid.add({{{fmt::format("{:.1f}%", 100 * line.share), Style::bold},
               {block_bar(line.share / largest, bar_columns), Style::dim},
               {std::to_string(line.profile.calls)},
               {duration_cell(line.median_ns)},
               {format_duration(line.profile.total_ns)},
               line.variant.empty() ? Grid::Cell{'(' + line.name + ')', Style::dim}
                                    : Grid::Cell{line.name + ' ' + line.variant}}});
  grid.add({{{},
             {},
             {},
             {},
             {format_duration(run.program->waiting_ns)},
             {"(waiting for the host)", Style::dim}}});
  return device_heading(run.device, palette) + '\n' + grid.render(palette) + '\n' +
         wrap("", program_summary(*run.program)) +
         palette.paint(wrap("", profile_caveats(run)), Style::caution);
}

}  // namespace vkbench::report
