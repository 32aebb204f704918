// Every public name that a probe declares its work with, but for those that tour.cpp runs.
#include <type_traits>

#include "release.hpp"
#include "vkbench/bench.hpp"
#include "vkbench/commands.hpp"
#include "vkbench/data.hpp"
#include "vkbench/error.hpp"
#include "vkbench/probe.hpp"
#include "vkbench/units.hpp"

namespace release {
namespace {

using namespace vkbench;

static_assert(std::is_base_of_v<std::runtime_error, UsageError> &&
              std::is_base_of_v<std::runtime_error, DeviceError> &&
              std::is_base_of_v<std::runtime_error, Unsupported>);
static_assert(KiB == 1 << 10 && MiB == 1 << 20 && GiB == 1 << 30);
static_assert(ceil_div(9, 4) == 3 && round_up(9, 4) == 12);

template <class Call>
bool is_refused(Call call) {
  try {
    call();
  } catch (const UsageError&) {
    return true;
  }
  return false;
}

void check_units() {
  EXPECT(parse_size("1.5GiB") == 1536 * MiB && parse_size("1MB") == 1'000'000);
  EXPECT(parse_count("2^24") == 1 << 24 && parse_seed("0xff") == 255);
  EXPECT(parse_real("-2.5") == -2.5 && parse_duration("250ms") == Nanoseconds(2.5e8));
  EXPECT(is_refused([] { parse_size("large"); }));
  EXPECT(size_label(MiB) == "1MiB" && size_label(1001) == "1001B");
  EXPECT(count_label(1 << 24) == "2^24" && count_label(513) == "513");
  EXPECT(format_figure(1.2345) == "1.23" && format_size(MiB) == "1 MiB");
  EXPECT(format_duration(1.5e6) == "1.50 ms");
  EXPECT(std::string(DeviceError("lost").what()) == Unsupported("lost").what());
}

void check_data() {
  const Data seven(4, [](std::span<std::byte> bytes) { edit_as<std::uint32_t>(bytes)[0] = 7; });
  EXPECT(seven.size() == 4 && !seven.loaded());
  const Data::Content content = seven.load();
  const Bytes& bytes = *content;
  EXPECT(seven.loaded() == content && *Data::value<std::uint32_t>(7).load() == bytes);
  EXPECT(view_as<std::uint64_t>(*Data::random(8, 0).load())[0] == 0xe220a8397b1dcdaf);
  EXPECT(is_refused([] { Data::file("no such file"); }));
}

void check_shaders() {
  const Buffer buffer{.index = 1, .offset = 256, .size = 512};
  EXPECT(buffer.slice(256, 4).offset == 512 && Buffer{1, 2, 3}.size == 3);
  const std::array slots{Slot{.set = 1, .binding = 2, .uniform = false}, Slot{1, 3, true}};
  EXPECT(slots[1].uniform);

  const auto spirv = std::make_shared<std::vector<std::uint32_t>>(5);
  const Shader shader{.name = "name",
                      .spirv = *spirv,
                      .addressing = Addressing::whole_grid,
                      .entry = "go",
                      .slots = slots,
                      .owner = spirv};
  EXPECT(Shader{"name", *spirv, Addressing::group_index, "go", slots, spirv}.owner == spirv);
  EXPECT(shader.slot(1).binding == 3 && Shader{"name", *spirv}.slot(1).binding == 1);

  const Dispatch dispatch{.shader = shader,
                          .groups = 6,
                          .workgroup_size = 64,
                          .shared_bytes = 256,
                          .constants = {1},
                          .buffers = {buffer, buffer},
                          .push = {2},
                          .grid = Extent{3, 2, 1},
                          .first_group = 0};
  EXPECT(Dispatch{shader, 6, 64, 256, {1}, {buffer}, {2}, dispatch.grid, 9}.first_group == 9);
}

void check_commands() {
  const Copy copy{.from = {0, 0, 4}, .to = {1, 0, 4}};
  const Fill fill{.buffer = copy.to, .word = 7};
  const Step step{.command = fill, .order = Order::after_barrier, .pass = "pass"};
  EXPECT(Copy{copy.from, copy.to}.to.index == 1 && Fill{copy.to, 7}.word == 7);
  EXPECT(Step{copy, Order::overlapping, "pass"}.pass == step.pass);

  Commands commands;
  commands.pass("first");
  commands.copy(copy.from, copy.to);
  commands.fill(fill.buffer, fill.word);
  commands.dispatch({.shader = {"name", {}}}, Order::overlapping);
  const std::vector<Step>& steps = commands.steps();
  EXPECT(steps.size() == 3 && steps[0].pass == "first" && steps[2].order == Order::overlapping);
  EXPECT(std::get<Copy>(steps[0].command).to.index == 1);
  EXPECT(std::get<Fill>(steps[1].command).word == 7);
  EXPECT(std::get<Dispatch>(steps[2].command).groups == 1);
}

void check_outputs() {
  const Data data = Data::value(7);
  const Explain explain = [](std::span<const std::byte> /*expected*/,
                             std::span<const std::byte> /*actual*/) {
    return Explanation{.exact_items = 1, .detail = "detail"};
  };
  const Output output{.expected = data,
                      .memory = Memory::device,
                      .in_place = data,
                      .witness = Witness{.name = "file", .expected = data},
                      .explain = explain,
                      .forgive = Forgive{},
                      .poison = data};
  EXPECT(Explanation{1, "detail"}.detail == output.explain({}, {}).detail);
  EXPECT(Output{data, Memory::host, {}, {}, explain, {}, data}.poison.has_value());
}

void check_workloads() {
  using Role = Workload::Role;
  const Data data = Data::value(7);
  const Workload::Declaration declaration{.role = Role::output,
                                          .size = 4,
                                          .memory = Memory::host,
                                          .initial = data,
                                          .output = std::nullopt,
                                          .name = "name"};
  EXPECT(declaration.unverified());
  EXPECT(Workload::Declaration{Role::scratch, 4, Memory::host, data, {}, "name"}.name == "name");
  const Workload workload{.buffers = {declaration},
                          .commands = {},
                          .twin = {},
                          .host_kernel = HostKernel{},
                          .host_copies = true,
                          .note = "note",
                          .warnings = {"warning"}};
  EXPECT(Workload{{}, {}, {}, {}, true, "note", workload.warnings}.warnings.size() == 1);

  DeviceInfo device;
  device.name = "device";
  Bench bench(device);
  bench.name(bench.input(data), "seven");
  const Buffer state = bench.state(data);
  const std::vector<Workload::Declaration>& declared = bench.workload().buffers;
  EXPECT(bench.device().name == "device" && declared.at(state.index).role == Role::state);
  EXPECT(declared[0].role == Role::input && declared[0].name == "seven");

  Bytes bytes = *data.load();
  EXPECT(HostBuffers({bytes}).read<int>({0, 0, sizeof(int)})[0] == 7);
}

void check_cases() {
  const Timing timing{.clock = Clock::device,
                      .wait = Wait::poll,
                      .also_wait_idle = true,
                      .operations = 2,
                      .min_warmups = 3,
                      .min_samples = 4};
  EXPECT(Timing{Clock::host, Wait::queue_idle, true, 2, 3, 4}.min_samples == 4);
  const Prepare prepare = [](Bench& /*bench*/) {};
  const Case row{.variant = "variant",
                 .label = "label",
                 .params = {{"flag", true}},
                 .on = Processor::gpu,
                 .bytes = 1,
                 .items = 2,
                 .item = "item",
                 .items_checked = false,
                 .arithmetic_operations = 3,
                 .arithmetic = "int32",
                 .timing = timing,
                 .prepare = prepare,
                 .beside = prepare};
  EXPECT(Case{"variant", "label", {}, row.on, 1, 2, "item", false, 3, "int32", timing, {}, prepare}
             .beside != nullptr);

  const Probe probe{.name = "name",
                    .summary = "summary",
                    .examples = {"example"},
                    .options = {},
                    .cases = [=](const Arguments&, const DeviceInfo&) { return std::vector{row}; },
                    .conclude = [](std::span<const Result>) { return std::vector<Verdict>{}; }};
  EXPECT(Probe{"name", "summary", {}, {}, probe.cases, probe.conclude}.conclude != nullptr);
}

void check_options() {
  using Kind = Option::Kind;
  const std::vector<Option> options{{.name = "size",
                                     .letter = 'z',
                                     .kind = Kind::size,
                                     .help = "help",
                                     .fallback = "1K,2K",
                                     .max = MiB,
                                     .multiple_of = 16,
                                     .choices = {},
                                     .sweeps = true},
                                    {"count", 0, Kind::count, "help", "", 9, 1, {}, false},
                                    {"choice", 0, Kind::choice, "help", "b", 9, 1, {"a", "b"}},
                                    {"real", 0, Kind::real, "help"},
                                    {"path", 0, Kind::path, "help"},
                                    {"flag", 0, Kind::flag, "help"}};
  const Arguments::Given given{{"real", "-1.5"}, {"path", "file"}, {"flag", ""}};
  const Arguments arguments(options, given, 5);
  EXPECT(arguments.seed() == 5 && arguments.given("flag") && !arguments.given("size"));
  EXPECT(arguments.numbers("size") == std::vector{KiB, 2 * KiB});
  EXPECT(arguments.numbers("count").empty() && arguments.words("choice").at(0) == "b");
  EXPECT(arguments.real("real") == -1.5 && arguments.path("path") == "file");
  EXPECT(is_refused([&] { return Arguments(options, {{"count", "1,2"}}, 5); }));
}

}  // namespace

void check_probe_names() {
  for (const auto check : {check_units, check_data, check_shaders, check_commands, check_outputs,
                           check_workloads, check_cases, check_options})
    check();
}

}  // namespace release
