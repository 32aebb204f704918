// Every public name that describes a device or a result.
#include <set>

#include "release.hpp"
#include "vkbench/device.hpp"
#include "vkbench/result.hpp"

namespace release {
namespace {

using namespace vkbench;

template <class... Enum>
bool are_distinct(Enum... values) {
  return std::set{values...}.size() == sizeof...(values);
}

void check_enums() {
  EXPECT(DeviceType::discrete < DeviceType::integrated &&
         DeviceType::integrated < DeviceType::virtual_gpu &&
         DeviceType::virtual_gpu < DeviceType::other && DeviceType::other < DeviceType::cpu);
  EXPECT(are_distinct(Status::ok, Status::mismatch, Status::skipped, Status::error,
                      Status::unverified));
  EXPECT(are_distinct(Stop::interval, Stop::budget, Stop::iterations, Stop::interrupted));
  EXPECT(are_distinct(Bound::memory, Bound::arithmetic, Bound::launch));
  EXPECT(are_distinct(Cache::warm, Cache::cold));
}

void check_values() {
  const Params params{{"whole", std::int64_t{-1}},
                      {"count", std::uint64_t{2}},
                      {"real", 0.5},
                      {"flag", true},
                      {"text", std::string("text")}};
  EXPECT(as_number(params[0].second) == -1 && as_number(params[1].second) == 2);
  EXPECT(as_number(Value{0.5}) == 0.5 && !as_number(params[3].second));
  EXPECT(params[4].first == std::get<std::string>(params[4].second));
}

void check_devices() {
  const Limits limits{.workgroup_invocations = 256,
                      .workgroup_size = {128, 128, 64},
                      .workgroup_count = {1, 2, 3},
                      .shared_memory_bytes = 4,
                      .push_constant_bytes = 5,
                      .storage_buffers = 6,
                      .storage_buffer_bytes = 7,
                      .allocation_bytes = 8,
                      .uniform_buffers = 9,
                      .uniform_buffer_bytes = 10,
                      .descriptor_sets = 11};
  EXPECT(Limits{1, {}, {}, 4, 5, 6, 7, 8, 9, 10, 11}.descriptor_sets == 11);

  const DeviceInfo device{.index = 0,
                          .name = "name",
                          .type = DeviceType::cpu,
                          .vendor_id = 1,
                          .device_id = 2,
                          .driver = "driver",
                          .driver_id = "id",
                          .driver_version = "1",
                          .api_version = "1.1",
                          .memory_bytes = 3,
                          .unified_memory = true,
                          .limits = limits,
                          .subgroup_size = 4,
                          .subgroup_operations = {"basic"},
                          .timestamp_bits = 64,
                          .timestamp_period_ns = 0.5,
                          .features = {"shaderInt8"},
                          .unusable = ""};
  EXPECT(DeviceInfo{
             0, "", device.type, 1, 2, "", "", "", "", 3, true, limits, 4, {}, 64, 0.5, {}, "last"}
             .unusable == "last");
  EXPECT(device.is_software() && device.fit_workgroup(256) == 128);
  EXPECT(device.has("shaderInt8") && !device.has("shaderInt64"));
  EXPECT(device.has_subgroup("basic") && !device.has_subgroup("quad"));

  const CounterInfo counter{.name = "name",
                            .category = "category",
                            .unit = "unit",
                            .description = "description",
                            .accumulates = false,
                            .disturbs_performance = true};
  EXPECT(CounterInfo{counter.name, "", "", "", false, true}.disturbs_performance);
}

void check_times() {
  const Summary summary{.count = 1,
                        .median_ns = 4,
                        .interval_low_ns = 3,
                        .interval_high_ns = 5,
                        .min_ns = 1,
                        .p5_ns = 2,
                        .p95_ns = 6,
                        .p99_ns = 7};
  EXPECT(summary.relative_interval() == 0.25 && Summary{1, 2, 3, 4, 5, 6, 7, 8}.p99_ns == 8);
  const Round round{.start_ns = 1,
                    .median_ns = 2,
                    .count = 3,
                    .canary_before_ns = 4,
                    .canary_after_ns = 5,
                    .kept = true};
  EXPECT(!Round{1, 2, 3, 4, 5, false}.kept);
  const Pass pass{.name = "name", .median_ns = 1};
  EXPECT(Pass{"name", 1}.median_ns == 1);

  const Time time{.clock = Clock::device,
                  .summary = summary,
                  .samples_ns = {4},
                  .rounds = {round},
                  .round_trip_median_ns = 9,
                  .wait_idle_median_ns = 10,
                  .canary_best_ns = 11,
                  .passes = {pass},
                  .wait = "fence",
                  .batch = 1,
                  .submissions = 2,
                  .warmups = 3,
                  .cache = Cache::cold,
                  .working_set_bytes = 4,
                  .stop = Stop::budget,
                  .host_load = 0.5};
  EXPECT(time.host_was_busy() && time.end_to_end_ns() == 9);
  EXPECT(
      Time{Clock::host, summary, {}, {}, 9, 10, 11, {}, "", 1, 2, 3, time.cache, 4, time.stop, 0.5}
          .host_load == 0.5);
}

void check_results() {
  const Throughput throughput{.bytes_per_s = 1,
                              .items_per_s = 2,
                              .item = "item",
                              .operations_per_s = 3,
                              .arithmetic = "fp32"};
  EXPECT(Throughput{1, 2, "item", 3, "last"}.arithmetic == "last");
  const Roofline roofline{.bound = Bound::launch, .ceiling = "name", .least_ns = 1, .share = 0.5};
  EXPECT(Roofline{Bound::memory, "name", 1, 0.5}.share == 0.5);
  const Check check{
      .bytes = 1, .differing_bytes = 2, .items = 3, .exact_items = 4, .item = "item", .detail = ""};
  EXPECT(Check{1, 2, 3, 4, "item", "last"}.detail == "last");
  const Counter counter{
      .name = "name", .value = 0.5, .unit = "unit", .per_second = 1, .per_item = 2};
  EXPECT(Counter{"name", 0.5, "unit", 1, 2}.per_item == 2);
  const ShaderStat statistic{.name = "name", .value = true, .shader = "shader"};
  EXPECT(ShaderStat{"name", true, "last"}.shader == "last");

  const Result result{.name = "probe/label/variant",
                      .probe = "probe",
                      .label = "label",
                      .variant = "variant",
                      .on = Processor::cpu,
                      .params = {},
                      .note = "note",
                      .status = Status::mismatch,
                      .reason = "reason",
                      .output_crc32 = 1,
                      .check = check,
                      .time = Time{},
                      .throughput = throughput,
                      .roofline = roofline,
                      .counters = {counter},
                      .counter_ratios = {counter},
                      .counter_passes = 2,
                      .shader_stats = {statistic},
                      .warnings = {"warning"}};
  EXPECT(result.failed());
  EXPECT(Result{"",
                "",
                "",
                "",
                result.on,
                {},
                "",
                Status::ok,
                "",
                1,
                check,
                {},
                throughput,
                roofline,
                {},
                {},
                2,
                {},
                result.warnings}
             .warnings.size() == 1);
}

void check_runs() {
  const Verdict verdict{.name = "name", .probe = "probe", .text = "text", .values = {{"r", 0.5}}};
  EXPECT(Verdict{"name", "probe", "text", verdict.values}.values.size() == 1);
  const Run run{.version = "0.1.0",
                .command = {"vkbench"},
                .started = "now",
                .options = {},
                .host = {},
                .device = {},
                .warnings = {},
                .validation_errors = 0,
                .interrupted = false,
                .results = {Result{}},
                .verdicts = {verdict}};
  EXPECT(Run{"", {}, "", {}, {}, run.device, {}, 0, true, {}, run.verdicts}.verdicts.size() == 1);
}

}  // namespace

void check_result_names() {
  for (const auto check :
       {check_enums, check_values, check_devices, check_times, check_results, check_runs})
    check();
}

}  // namespace release
