#include "report/profile_text.hpp"

#include <fmt/core.h>

#include "base/group_by.hpp"
#include "base/names.hpp"
#include "report/text.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {

std::vector<RankedWork> ranked_work(const Run& run, std::size_t top) {
  std::vector<const Result*> kernels = addresses_of(run.results);
  std::erase_if(kernels, [](const Result* kernel) { return !kernel->profile || !kernel->time; });
  std::ranges::stable_sort(kernels, std::greater(),
                           [](const Result* kernel) { return kernel->profile->total_ns; });
  std::vector<RankedWork> lines;
  for (const Result* kernel : kernels) {
    if (lines.size() < top) {
      lines.push_back(
          {kernel->label, kernel->variant, kernel->time->summary.median_ns, *kernel->profile});
      continue;
    }
    if (lines.size() == top) lines.push_back({counted(kernels.size() - top, "more kernel")});
    Profile& rest = lines.back().profile;
    rest.calls += kernel->profile->calls;
    rest.total_ns += kernel->profile->total_ns;
    const std::vector<double>& steps = kernel->profile->timeline_ns;
    rest.timeline_ns.resize(std::max(rest.timeline_ns.size(), steps.size()));
    std::transform(steps.begin(), steps.end(), rest.timeline_ns.begin(), rest.timeline_ns.begin(),
                   std::plus());
  }
  for (const OtherWork& work : run.program->other_work)
    lines.push_back({name_of(work.kind), "", work.median_ns, work.profile});
  for (RankedWork& line : lines)
    line.share = std::min(line.profile.total_ns / std::max(run.program->busy_ns, 1.0), 1.0);
  return lines;
}

std::string program_summary(const ProfiledProgram& program) {
  const double whole_ns = std::max(program.busy_ns + program.waiting_ns, 1.0);
  return fmt::format(
      "{} ran for {}{}. From the first work to the last, {} worked for {}, and waited {} for the "
      "host ({:.0f}% of that time).{}",
      program.name, format_duration(program.elapsed_ns),
      program.failure.empty() ? "" : fmt::format(" ({})", program.failure),
      program.devices > 1 ? fmt::format("its {} GPUs together", program.devices) : "the GPU",
      format_duration(program.busy_ns), format_duration(program.waiting_ns),
      100 * program.waiting_ns / whole_ns,
      program.overhead_ns > 0.01 * whole_ns ? fmt::format(" Neither counts {} that vkbench took.",
                                                          format_duration(program.overhead_ns))
                                            : "");
}

std::string profile_caveats(const Run& run) {
  const bool is_sampled = std::ranges::any_of(run.results, [](const Result& kernel) {
    return kernel.profile && kernel.profile->timed_calls < kernel.profile->calls;
  });
  return fmt::format("These times are unverified: nothing checked the kernels' answers.{}",
                     is_sampled ? " Short kernels were timed in a sample of their calls, so their "
                                  "totals are estimates. Only those calls paid for a timestamp, so "
                                  "a total can be less than the calls times the median."
                                : "");
}

}  // namespace vkbench::report
