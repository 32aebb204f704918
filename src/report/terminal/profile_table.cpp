#include "report/terminal/profile_table.hpp"

#include <fmt/core.h>

#include "report/profile_text.hpp"
#include "report/terminal/device_list.hpp"
#include "report/terminal/grid.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {

std::string profile_table(const Run& run, std::size_t top, const Palette& palette) {
  const std::vector<RankedWork> lines = ranked_work(run, top);
  double largest = 0.01;
  for (const RankedWork& line : lines) largest = std::max(largest, line.share);
  Table table{{{"share"},
               {"", Align::left, 2},
               {"calls"},
               {"median", Align::right, 1},
               {"total"},
               {"kernel", Align::left}}};
  for (const RankedWork& line : lines)
    table.rows.push_back({{{fmt::format("{:.1f}%", 100 * line.share), Style::bold},
                           {"", Style::dim, line.share / largest},
                           {std::to_string(line.profile.calls)},
                           {duration_cell(line.median_ns)},
                           {format_duration(line.profile.total_ns)},
                           line.variant.empty() ? Cell{'(' + line.name + ')', Style::dim}
                                                : Cell{line.name + ' ' + line.variant}}});
  table.rows.push_back({{{},
                         {},
                         {},
                         {},
                         {format_duration(run.program->waiting_ns)},
                         {"(waiting for the host)", Style::dim}}});
  return device_heading(run.device, palette) + '\n' +
         palette.paint("Where the GPU's time went\n", Style::bold) + grid_text(table, palette) +
         '\n' + wrap("", program_summary(*run.program)) +
         palette.paint(wrap("", profile_caveats(run)), Style::caution);
}

}  // namespace vkbench::report
