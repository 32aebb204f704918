#include "cli/run_options.hpp"

#include <fmt/format.h>

#include "cli/terminal.hpp"
#include "os/environment.hpp"
#include "report/formats.hpp"

namespace vkbench::cli {
namespace {

constexpr std::uint64_t most_runs = 1'000'000;
constexpr std::uint64_t most_processes = 100;

/// Calls `parse` on the option's value if it was given, and names the option in any error.
template <class Target, class Parse>
void read_option(const Invocation& invocation, const std::string& name, Target& target,
                 Parse parse) {
  try {
    if (const std::optional<std::string> text = invocation.value(name)) target = parse(*text);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("--{}: {}", name, error.what()));
  }
}

auto count_within(std::uint64_t least, std::uint64_t most) {
  return [least, most](const std::string& text) {
    const std::uint64_t count = parse_count(text);
    if (count < least || count > most)
      throw UsageError(fmt::format("'{}' must be from {} to {}", text, least, most));
    return count;
  };
}

std::vector<std::string> list_of(const Invocation& invocation, const std::string& name) {
  std::vector<std::string> all;
  for (const std::string& text : invocation.all(name))
    std::ranges::move(split_at_commas(text), std::back_inserter(all));
  return all;
}

bool takes_list(const Option& option) {
  using enum Option::Kind;
  return option.sweeps && (option.kind == size || option.kind == count || option.kind == choice ||
                           option.kind == shape);
}

}  // namespace

std::vector<std::string> split_at_commas(std::string_view text) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char c : text) {
    depth += static_cast<int>(c == '{' || c == '[' || c == '(') -
             static_cast<int>(c == '}' || c == ']' || c == ')');
    if (c == ',' && depth <= 0)
      parts.emplace_back();
    else
      parts.back() += c;
  }
  return parts;
}

Parameter device_parameter() {
  return {"device", 'd', "A device's index, or part of its name; also VKBENCH_DEVICE", "DEVICE"};
}

std::string wanted_device(const Invocation& invocation) {
  return invocation.value("device").value_or(os::environment("VKBENCH_DEVICE"));
}

std::vector<Parameter> run_parameters() {
  const auto flag = [](const char* name, char letter, const char* help) {
    return Parameter{name, letter, help, "", Takes::nothing};
  };
  const auto choice = [](const char* name, const char* help, std::vector<std::string> choices) {
    return Parameter{.name = name,
                     .help = fmt::format("{}: {}", help, fmt::join(choices, ", ")),
                     .value_name = "NAME",
                     .choices = std::move(choices)};
  };
  std::vector<Parameter> parameters{
      device_parameter(),
      flag("require-gpu", 0, "Make a software device an error"),
      flag("verify-only", 'V', "Check every case, and time nothing"),
      {"variant", 0, "Run only these variants", "NAME,...", Takes::one_each_time},
      {"seed", 's', "Seed for the inputs, decimal or 0x hex", "N"},
      {"processes", 0, "Measure in this many fresh processes, as `compare` needs (1)", "N"},
      {"iters", 'i', "Take exactly this many samples", "N"},
      {"warmup", 0, "Do exactly this many warm-up runs", "N"},
      {"max-time", 0, "Budget to check a case, and to time it (0.5s; less in `all`)", "DURATION"},
      {"timeout", 0, "Longest wait for a submission, a compiler or a command (10s)", "DURATION"},
      choice("cache", "The cache before each sample", {"warm", "cold"}),
      flag("no-heat", 0, "Take the GPU's clock as it comes"),
      flag("roofline", 0, "Also measure the device's ceilings, and show each kernel's share"),
      choice("format", "Output", report::format_names()),
      details_parameter(),
      {"json", 0, "Also save the result file; - is standard output", "FILE"},
      {"label", 0, "Name the run in its result file, such as by a commit", "TEXT"},
      {"dump", 0, "Save each case's input, output and expected bytes", "DIR"},
      flag("validate", 0, "Run under the Khronos validation layer"),
      {"counters", 0, "Collect hardware counters: a preset, or those that match", "[PATTERN,...]",
       Takes::optional_one},
      flag("shader-stats", 0, "Show the shader compiler's statistics"),
  };
  for (Parameter& parameter : parameters) parameter.group = every_probe_group;
  return parameters;
}

std::vector<Parameter> paired_sampling_parameters(const std::vector<std::string>& left_out,
                                                  const std::string& max_time_help) {
  std::vector<Parameter> parameters = run_parameters();
  std::erase_if(parameters,
                [&](const Parameter& each) { return std::ranges::count(left_out, each.name) > 0; });
  std::ranges::find(parameters, "max-time", &Parameter::name)->help = max_time_help;
  for (Parameter& parameter : parameters) parameter.group = "Options for measuring";
  return parameters;
}

std::optional<Nanoseconds> read_duration(const Invocation& invocation, const std::string& name) {
  std::optional<Nanoseconds> duration;
  read_option(invocation, name, duration, parse_duration);
  return duration;
}

harness::Settings read_settings(const Invocation& invocation, harness::Settings defaults) {
  harness::Settings settings = std::move(defaults);
  settings.device = wanted_device(invocation);
  settings.require_gpu = invocation.has("require-gpu");
  settings.validate = invocation.has("validate");
  settings.verify_only = invocation.has("verify-only");
  settings.heat = !invocation.has("no-heat");
  settings.shader_stats = invocation.has("shader-stats");
  settings.cache = invocation.value("cache") == "cold" ? Cache::cold : Cache::warm;
  settings.variants = list_of(invocation, "variant");
  settings.dump = invocation.value("dump");
  read_option(invocation, "max-time", settings.budget, parse_duration);
  read_option(invocation, "max-time", settings.check_budget, parse_duration);
  read_option(invocation, "timeout", settings.timeout, parse_duration);
  read_option(invocation, "iters", settings.iterations, count_within(1, most_runs));
  read_option(invocation, "warmup", settings.warmups, count_within(0, most_runs));
  read_option(invocation, "processes", settings.processes, count_within(1, most_processes));
  read_option(invocation, "seed", settings.seed, parse_seed);
  if (settings.seed == 0) settings.seed = default_seed;
  if (invocation.has("counters")) {
    settings.counters = list_of(invocation, "counters");
    std::erase(*settings.counters, "");
  }
  return settings;
}

Parameter probe_parameter(const Option& option) {
  const std::array<std::string, 7> value_names{
      "SIZE", "N", "NAME", "X", "PATH", "", fmt::to_string(fmt::join(option.sides, "x"))};
  const bool numeric = option.kind == Option::Kind::size || option.kind == Option::Kind::count ||
                       option.kind == Option::Kind::shape;
  std::vector<std::string> remarks;
  if (!option.fallback.empty()) remarks.push_back(option.fallback);
  if (numeric)
    remarks.push_back("at most " + (option.kind == Option::Kind::size ? size_label(option.max)
                                    : option.max > 65536              ? count_label(option.max)
                                                         : std::to_string(option.max)));
  std::string help = option.help;
  if (!option.choices.empty()) help += fmt::format(": {}", fmt::join(option.choices, ", "));
  if (!remarks.empty()) help += fmt::format(" ({})", fmt::join(remarks, "; "));
  const bool list = takes_list(option);
  const Takes values = list ? Takes::one_each_time : Takes::one;
  return {option.name, option.letter, help,
          fmt::format("{}{}", value_names.at(static_cast<std::size_t>(option.kind)),
                      list ? ",..." : ""),
          option.kind == Option::Kind::flag ? Takes::nothing : values};
}

Arguments read_arguments(const Invocation& invocation, const Probe& probe, std::uint64_t seed) {
  Arguments::Given given;
  for (const Option& option : probe.options)
    if (const std::optional<std::string> text = invocation.value(option.name))
      given[option.name] = takes_list(option)
                               ? fmt::to_string(fmt::join(invocation.values.at(option.name), ","))
                               : *text;
  return {probe.options, std::move(given), seed};
}

}  // namespace vkbench::cli
