#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "analysis/offload/offload.hpp"
#include "probes/common/cpu_rows.hpp"
#include "probes/common/settings.hpp"
#include "probes/common/values.hpp"
#include "probes/probes.hpp"
#include "probes/reduce/cpu/sum.hpp"
#include "program/limits.hpp"
#include "program/settings.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

constexpr std::uint64_t word = sizeof(std::uint32_t);
constexpr UsualCount usual_sum_count{.log2_on_gpu = 24, .log2_on_software = 20};

struct Sum {
  Buffer values;
  Buffer total;
  std::uint32_t workgroup_size;
};

void add_tree_pass(Bench& bench, Buffer from, Buffer to, std::uint32_t workgroup_size) {
  const std::uint64_t tile = 2 * word * workgroup_size;
  // Windows of 64 tiles, so that their sums also start where a binding can.
  for (const auto [start, size] : program::binding_windows(from.size, 64 * tile, bench.device())) {
    const std::uint64_t groups = ceil_div(size, tile);
    bench.commands().dispatch(
        {.shader = shaders::reduce_tree,
         .groups = groups,
         .workgroup_size = workgroup_size,
         .buffers = {from.slice(start, size), to.slice(start / tile * word, groups * word)},
         .push = {static_cast<std::uint32_t>(size / word)}});
  }
}

void sum_multipass(Bench& bench, const Sum& sum) {
  const auto reduced = [&](Buffer buffer) {
    return ceil_div(buffer.size / word, 2 * std::uint64_t{sum.workgroup_size}) * word;
  };
  Buffer ping = bench.scratch(reduced(sum.values));
  Buffer pong = bench.scratch(reduced(ping));
  Buffer from = sum.values;
  for (; reduced(from) > word; std::swap(ping, pong)) {
    const Buffer to = ping.slice(0, reduced(from));
    add_tree_pass(bench, from, to, sum.workgroup_size);
    from = to;
  }
  add_tree_pass(bench, from, sum.total, sum.workgroup_size);
}

/// `tally` is the counter for shaders whose workgroups each take an atomic ticket as they finish.
void add_wide_pass(Bench& bench, const Sum& sum, const Shader& shader, std::uint32_t loads,
                   std::optional<Buffer> tally) {
  const std::uint64_t tile = 4 * word * loads * sum.workgroup_size;
  const auto all_groups = static_cast<std::uint32_t>(ceil_div(sum.values.size, tile));
  for (const auto [start, size] :
       program::binding_windows(sum.values.size, 16 * tile, bench.device())) {
    Dispatch dispatch{.shader = shader,
                      .groups = ceil_div(size, tile),
                      .workgroup_size = sum.workgroup_size,
                      .constants = {loads, static_cast<std::uint32_t>(size / word), all_groups},
                      .buffers = {sum.values.slice(start, size), sum.total}};
    if (tally) dispatch.buffers.push_back(*tally);
    bench.commands().dispatch(dispatch);
  }
}

void sum_subgroup(Bench& bench, const Sum& sum) {
  bench.commands().fill(sum.total, 0);
  add_wide_pass(bench, sum, shaders::reduce_subgroup, 4, std::nullopt);
}

void sum_tuned(Bench& bench, const Sum& sum) {
  const DeviceInfo& device = bench.device();
  // Each workgroup ends with an atomic on one address, so it takes 64 KiB where it can. A small
  // array is cut finer, or it would leave much of a large GPU idle.
  constexpr std::uint64_t groups_to_fill = 256;
  const std::uint64_t bytes = device.type == DeviceType::discrete
                                  ? std::min(sum.values.size / groups_to_fill, 64 * KiB)
                                  : 64 * KiB;
  const std::uint32_t loads = bench.setting("loads").value_or(std::clamp(
      static_cast<std::uint32_t>(std::bit_floor(bytes) / (4 * word * sum.workgroup_size)), 2U,
      16U));

  const bool wide_ticket = has_features_for(device, shaders::reduce_ticket64_subgroup);
  const bool subgroups = has_features_for(device, shaders::reduce_ticket_subgroup);
  const Shader& shader = wide_ticket ? shaders::reduce_ticket64_subgroup
                         : subgroups ? shaders::reduce_ticket_subgroup
                                     : shaders::reduce_ticket;
  add_wide_pass(bench, sum, shader, loads, bench.state(Data::value<std::uint64_t>(0)));
  bench.note(fmt::format("{} x {} loads, {}-bit ticket", sum.workgroup_size, loads,
                         wide_ticket ? 64 : 32));
}

void add_reduce_cpu_rows(std::vector<Case>& cases, const Case& job, const Data& values,
                         const Data& total, const Arguments& arguments) {
  const auto sum_by = [=](Bench& bench, auto sum, auto... threads) {
    const Buffer from = bench.input(values);
    const Buffer to = bench.output({.expected = total});
    bench.on_cpu([=](const HostBuffers& buffers) {
      buffers.write<std::uint32_t>(to)[0] = sum(buffers.read<std::uint32_t>(from), threads...);
    });
  };
  add_cpu_rows(cases, job, arguments,
               {.scalar = [=](Bench& bench) { sum_by(bench, cpu::sum_scalar); },
                .vector = [=](Bench& bench,
                              std::uint32_t threads) { sum_by(bench, cpu::sum_vector, threads); }});
}

Option reduce_workgroup_size() {
  return count_setting("workgroup-size", "Invocations in a workgroup", 1, 4096,
                       {"wg", "64,128,256,512,1024"});
}

std::vector<Case> reduce_cases(const Arguments& arguments, const DeviceInfo& device) {
  std::vector<Case> cases;
  for (const Data& values : input_values(arguments, device, usual_sum_count)) {
    const Data total = Data::of<std::uint32_t>(1, [values](std::span<std::uint32_t> sum) {
      sum[0] = cpu::sum_scalar(view_as<std::uint32_t>(*values.load()));
    });
    const Case job = case_on(values, arguments, "value", word);
    const auto row = [&](const char* variant, void (*add_up)(Bench&, const Sum&),
                         std::uint64_t workgroup_size) {
      Case made = job;
      made.variant = variant;
      made.params.emplace_back("workgroup_size", workgroup_size);
      made.prepare = [=](Bench& bench) {
        add_up(bench, {bench.input(values), bench.output({.expected = total}),
                       bench.setting("workgroup-size").value_or(workgroup_size)});
      };
      return made;
    };
    // These two follow --workgroup-size, but no other setting.
    const program::SettingList sizes = program::setting_list(reduce_workgroup_size(), arguments);
    for (const Case& plain : {row("multipass", sum_multipass, device.fit_workgroup(256)),
                              row("subgroup", sum_subgroup, device.fit_workgroup(256))}) {
      if (sizes.empty()) cases.push_back(plain);
      for (const program::SettingValue& size : sizes)
        cases.push_back(program::with_settings(plain, {size}));
    }
    cases.push_back(tunable(row("tuned", sum_tuned, device.fit_workgroup(512)),
                            options_choosing(values, arguments)));
    add_reduce_cpu_rows(cases, job, values, total, arguments);
  }
  return cases;
}

}  // namespace

Probe reduce() {
  return {.name = "reduce",
          .summary = "A wrapping uint32 sum",
          .examples = {"vkbench reduce --count 2^16,2^20",
                       "vkbench reduce --variant multipass --workgroup-size 64,128"},
          .options = {count_option("Values to add", usual_sum_count), reduce_workgroup_size(),
                      count_setting("loads", "Loads of four values by each invocation of `tuned`",
                                    1, 64, {"loads", "1,2,4,8,16,32"}),
                      values_file_option("Add up"), threads_option()},
          .cases = reduce_cases,
          .conclude = analysis::crossover_verdicts,
          .options_to_check = {{{"count", "100001"}}}};
}

}  // namespace vkbench::probes
