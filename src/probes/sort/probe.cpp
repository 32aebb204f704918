#include <algorithm>
#include <numeric>

#include "analysis/offload/offload.hpp"
#include "base/splitmix.hpp"
#include "probes/common/cpu_rows.hpp"
#include "probes/common/look_back.hpp"
#include "probes/common/settings.hpp"
#include "probes/common/subgroups.hpp"
#include "probes/common/values.hpp"
#include "probes/probes.hpp"
#include "probes/sort/cpu/sort.hpp"
#include "probes/sort/rows.hpp"

namespace vkbench::probes {
namespace {

// Fewer values than the other probes take, since std::sort takes over a second for 2^24.
constexpr UsualCount usual_sort_count{.log2_on_gpu = 20, .log2_on_software = 16};

/// A copy of `words`, as `edit` leaves it.
Data edited(const Data& words, std::function<void(std::span<std::uint32_t>)> edit) {
  return {words.size(), [=, edit = std::move(edit)](std::span<std::byte> bytes) {
            std::ranges::copy(*words.load(), bytes.begin());
            edit(edit_as<std::uint32_t>(bytes));
          }};
}

Data ascending(const Data& keys) { return edited(keys, cpu::sort_by_counting<std::uint32_t>); }

/// Each key's index, in the order of a stable sort.
Data sorted_indices(const Data& keys) {
  return edited(keys, [](std::span<std::uint32_t> words) {
    std::vector<std::uint64_t> pairs(words.size());
    for (std::uint32_t index = 0; index < words.size(); ++index)
      pairs[index] = cpu::pair_of(words[index], index);
    cpu::sort_by_counting(std::span(pairs));
    std::ranges::transform(pairs, words.begin(), cpu::value_of);
  });
}

Data keys_in_pattern(const Data& uniform, const std::string& pattern, std::uint64_t seed) {
  if (pattern == "few-distinct")
    return edited(uniform, [seed](std::span<std::uint32_t> keys) {
      for (std::uint32_t& key : keys) key = static_cast<std::uint32_t>(splitmix64(seed, key % 16));
    });
  if (pattern == "sorted") return ascending(uniform);
  if (pattern == "reversed") return edited(ascending(uniform), std::ranges::reverse);
  return uniform;
}

void add_sort_rows(std::vector<Case>& cases, Case job, const Data& keys, TypedOptions options,
                   const Arguments& arguments) {
  Operands operands{{keys}, {{.expected = ascending(keys)}}};
  if (arguments.given("pairs")) {
    operands.inputs.push_back(Data::of<std::uint32_t>(
        count_of(keys), [](auto indices) { std::iota(indices.begin(), indices.end(), 0U); }));
    operands.outputs.push_back({.expected = sorted_indices(keys)});
    job.params.emplace_back("pairs", true);
    job.axes.push_back({"pairs", CaseAxis::Kind::input, true, "pairs"});
  }
  const Case shaped = tunable(job, std::move(options));
  add_gpu_row(cases, shaped, "tuned", operands, radix_sort(0));
  add_transfer_row(cases, shaped, operands, radix_sort(0));
  add_sort_cpu_rows(cases, job, operands, arguments);
  add_stalled_rows(cases, shaped, operands, arguments, radix_sort);
}

std::vector<Case> sort_cases(const Arguments& arguments, const DeviceInfo& device) {
  if (arguments.given("input") && arguments.given("pattern"))
    throw UsageError("--pattern and --input cannot be used together: the file gives the keys");
  const bool pairs = arguments.given("pairs");
  std::vector<Case> cases;
  for (const Data& keys : input_values(arguments, device, usual_sort_count)) {
    const Case job = case_on(keys, arguments, pairs ? "pair" : "key", pairs ? 16 : 8);
    TypedOptions options = options_choosing(keys, arguments);
    if (arguments.given("input")) {
      add_sort_rows(cases, job, keys, options, arguments);
      continue;
    }
    for (const std::string& pattern : arguments.words("pattern")) {
      Case patterned = job;
      patterned.params.emplace_back("pattern", pattern);
      patterned.axes.push_back({"pattern", CaseAxis::Kind::input, pattern, pattern});
      options["pattern"] = pattern;
      add_sort_rows(cases, patterned, keys_in_pattern(keys, pattern, arguments.seed()), options,
                    arguments);
    }
  }
  return cases;
}

}  // namespace

Probe sort() {
  return {.name = "sort",
          .summary = "A stable radix sort of uint32 keys, or of keys with values",
          .examples = {"vkbench sort --count 2^12,2^16 --pairs",
                       "vkbench sort --variant tuned,vector --pattern few-distinct,sorted"},
          .options = {count_option("Keys to sort", usual_sort_count),
                      {.name = "pattern",
                       .kind = Option::Kind::choice,
                       .help = "The keys to generate",
                       .fallback = "uniform",
                       .choices = {"uniform", "few-distinct", "sorted", "reversed"}},
                      {.name = "pairs",
                       .kind = Option::Kind::flag,
                       .help = "Give each key its index as a value, which moves with it"},
                      values_file_option("Sort"),
                      workgroup_size_setting(128, "128,256,384,512"),
                      count_setting("keys-each", "Keys for each invocation of `tuned`", 1, 32,
                                    {"keys", "8,12,16,20,24,28,32"}),
                      count_setting("window", "Earlier tiles that it looks back at together", 1, 8,
                                    {"window", "1,2,4,8"}),
                      subgroup_size_setting(),
                      stall_option(),
                      threads_option()},
          .cases = sort_cases,
          .conclude = analysis::offload_and_crossover_verdicts,
          .options_to_check = {{{"count", "10001"}, {"stall", "2"}},
                               {{"count", "10001"}, {"pairs", ""}}}};
}

}  // namespace vkbench::probes
