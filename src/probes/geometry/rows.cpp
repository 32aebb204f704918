#include "probes/geometry/rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "probes/common/cpu_rows.hpp"
#include "program/program.hpp"

namespace vkbench::probes {
namespace {

using LaneKernel = std::function<void(Bench&, cpu::Parallelism)>;

/// The rows `scalar`, `vector` and `threads`, for vectors of `lanes` floats.
std::vector<Case> rows_of_width(const Case& job, const Arguments& arguments,
                                const LaneKernel& prepare, std::uint32_t lanes) {
  const auto vector = [=](Bench& bench, std::uint32_t threads) {
    if (const std::uint32_t widest = cpu::widest_lanes(); lanes > widest)
      throw Unsupported(
          fmt::format("this CPU's vectors hold {} floats, not {}; lower --lanes", widest, lanes));
    bench.note(fmt::format("{}, {} lanes", bench.program().note, lanes));
    prepare(bench, {lanes, threads});
  };
  std::vector<Case> rows;
  add_cpu_rows(rows, job, arguments, {[=](Bench& bench) { prepare(bench, {}); }, vector});
  for (Case& row : rows)
    row.params.emplace_back("lanes",
                            std::uint64_t{row.role == CaseRole::scalar_baseline ? 1 : lanes});
  return rows;
}

}  // namespace

Option lanes_option() {
  return {.name = "lanes",
          .kind = Option::Kind::choice,
          .help = "Floats in a CPU vector, by default the most",
          .choices = {"4", "8", "16"}};
}

void add_lane_rows(std::vector<Case>& cases, const Case& job, const Arguments& arguments,
                   const LaneKernel& prepare) {
  const std::vector<std::string>& chosen = arguments.words("lanes");
  for (const std::string& lanes : chosen) {
    const auto width = static_cast<std::uint32_t>(std::stoul(lanes));
    Case of_width = job;
    if (chosen.size() > 1)
      of_width.axes.push_back(
          {"lanes", CaseAxis::Kind::setting, std::uint64_t{width}, "lanes" + lanes});
    std::ranges::move(rows_of_width(of_width, arguments, prepare, width),
                      std::back_inserter(cases));
  }
  if (!chosen.empty()) return;

  const std::vector<Case> widest = rows_of_width(job, arguments, prepare, cpu::widest_lanes());
  cases.push_back(widest.front());
  for (std::uint32_t lanes = 4; lanes < cpu::widest_lanes(); lanes *= 2)
    cases.emplace_back(rows_of_width(job, arguments, prepare, lanes).at(1)).variant =
        fmt::format("lanes{}", lanes);
  cases.insert(cases.end(), widest.begin() + 1, widest.end());
}

const Shader& exact_build(const DeviceInfo& device, const Shader& plain, const Shader& to_even) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): both are built-in, and so static
  return has_features_for(device, to_even) ? to_even : plain;
}

}  // namespace vkbench::probes
