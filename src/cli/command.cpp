#include "cli/command.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <sstream>

#include "cli/terminal.hpp"
#include "os/signals.hpp"
#include "shader/source/glslang.hpp"
#include "shader/tools.hpp"
#include "vkbench/error.hpp"
#include "vulkan/gpu.hpp"
#include "worker/worker.hpp"

namespace vkbench::cli {
namespace {

std::string examples_text(std::span<const std::string> examples) {
  return examples.empty() ? "" : fmt::format("Examples:\n  {}", fmt::join(examples, "\n  "));
}

constexpr std::size_t help_column = 32;

/// The help, with each description wrapped to the page, which CLI11 does not do.
std::string help_text(const CLI::App& app) {
  std::string text;
  std::istringstream lines(app.help());
  for (std::string line; std::getline(lines, line);)
    text += line.size() > help_column && line[help_column - 1] == ' ' &&
                    (line.starts_with("  -") || line[help_column - 2] == ' ')
                ? report::wrap(line.substr(0, help_column), line.substr(help_column))
                : line + '\n';
  return text;
}

std::string version_text() {
  return fmt::format("vkbench " VKBENCH_VERSION "\nBuilt with:\n  {}\n  {}\n  {}",
                     shader::glslang_version(), shader::tools_version(), vulkan::headers_version());
}

std::string parser_name(const Parameter& parameter) {
  return parameter.positional ? parameter.name : "--" + parameter.name;
}

void add_parameter(CLI::App& app, const Parameter& parameter) {
  std::string names = parser_name(parameter);
  if (parameter.letter != 0) names = fmt::format("-{},{}", parameter.letter, names);
  CLI::Option* option =
      parameter.takes == Takes::nothing
          ? app.add_flag(names, parameter.help)->disable_flag_override()
          : app.add_option(names, parameter.help)->type_name(parameter.value_name);
  if (parameter.takes == Takes::one) option->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  if (parameter.takes == Takes::one_each_time)
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (parameter.takes == Takes::optional_one) option->expected(0, 1);
  if (parameter.takes == Takes::many || parameter.takes == Takes::rest)
    option->expected(1, -1)->allow_extra_args();
  if (!parameter.choices.empty()) option->check(CLI::IsMember(parameter.choices).description(""));
  if (!parameter.positional) option->group(parameter.group);
}

void add_command(CLI::App& parent, const Command& command, std::span<char*> arguments) {
  CLI::App& app = *parent.add_subcommand(command.name, command.summary);
  app.group(command.group)->footer(examples_text(command.examples));
  // Setting up every command's options would add milliseconds to the start of each process.
  if (std::count(arguments.begin(), arguments.end(), command.name) == 0) return;
  for (const Parameter& parameter : command.parameters) add_parameter(app, parameter);
  for (const Command& subcommand : command.subcommands) add_command(app, subcommand, arguments);
}

/// Adds what was typed to `invocation`, and gives `command` or the subcommand of it that was named.
const Command* read_command(const CLI::App& app, const Command& command, Invocation& invocation) {
  const auto named = std::ranges::find_if(
      command.subcommands, [&](const Command& each) { return app.got_subcommand(each.name); });
  for (const Parameter& parameter : command.parameters) {
    const CLI::Option& option = *app.get_option(parser_name(parameter));
    if (option.count() == 0) continue;
    if (named != command.subcommands.end() &&
        std::ranges::count(named->parameters, parameter.name, &Parameter::name) == 0)
      throw UsageError(
          fmt::format("`{} {}` does not take {}; leave it out", command.name, named->name,
                      parameter.positional ? "a " + parameter.name : parser_name(parameter)));
    invocation.values[parameter.name] = option.results();
  }
  if (named == command.subcommands.end()) return &command;
  return read_command(*app.get_subcommand(named->name), *named, invocation);
}

/// The parameter that takes the words after `--`, if the command that was typed has one.
const Parameter* rest_parameter(std::span<const Command> commands, std::span<char*> arguments) {
  for (const Command& command : commands)
    for (const Parameter& parameter : command.parameters)
      if (parameter.takes == Takes::rest && arguments.size() > 1 && command.name == arguments[1])
        return &parameter;
  return nullptr;
}

/// `worker` is null in the parent.
Exit parse_and_run(std::span<const Command> commands, std::span<char*> arguments,
                   const worker::Worker* worker) {
  CLI::App app("Vulkan compute benchmarks that check every answer before they time it.", "vkbench");
  app.set_version_flag("--version", version_text);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(help_column);
  std::vector<std::string> first_examples;
  for (const Command& command : commands) {
    add_command(app, command, arguments);
    if (!command.examples.empty()) first_examples.push_back(command.examples.front());
  }
  app.footer(examples_text(first_examples) + "\n\n`vkbench COMMAND --help` lists its options.");

  // CLI11 would read some of those words as lists or as subcommands.
  const Parameter* rest = rest_parameter(commands, arguments);
  const auto own_end =
      rest != nullptr ? std::ranges::find(arguments, std::string_view("--")) : arguments.end();
  try {
    app.parse(static_cast<int>(own_end - arguments.begin()), arguments.data());
  } catch (const CLI::CallForVersion& version) {
    print(fmt::format("{}\n", version.what()));
    return Exit::ok;
  } catch (const CLI::CallForHelp&) {
    print(help_text(app));
    return Exit::ok;
  } catch (const CLI::ParseError& error) {
    std::string chosen;
    for (auto named = app.get_subcommands(); !named.empty(); named = named[0]->get_subcommands())
      chosen += named[0]->get_name() + ' ';
    const bool lacks_dashes = rest != nullptr && own_end == arguments.end();
    throw UsageError(fmt::format("{}; {}see `vkbench {}--help`", error.what(),
                                 lacks_dashes ? "put -- before the " + rest->name + ", or " : "",
                                 chosen));
  }
  for (const Command& named : commands) {
    if (!app.got_subcommand(named.name)) continue;
    Invocation invocation{.command_line = {arguments.begin(), arguments.end()}, .values = {}};
    invocation.command_line.front() = "vkbench";  // Its path may hold a user's name
    const Command& command = *read_command(*app.get_subcommand(named.name), named, invocation);
    if (own_end != arguments.end())
      std::copy(own_end + 1, arguments.end(), std::back_inserter(invocation.values[rest->name]));
    if (worker == nullptr) return command.run(invocation);
    command.work(invocation, *worker);
    return Exit::ok;
  }
  print(help_text(app));
  return Exit::ok;
}

}  // namespace

int run_program(std::span<const Command> commands, int argc, char** argv) {
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  os::survive_failed_writes();
  try {
    if (std::optional<os::Channel> parent = os::join_parent())
      worker::Worker::serve(*parent, [&](const worker::Worker& worker) {
        parse_and_run(commands, arguments, &worker);
      });
    return static_cast<int>(parse_and_run(commands, arguments, nullptr));
  } catch (const UsageError& error) {
    print_error(error.what());
    return static_cast<int>(Exit::usage);
  } catch (const std::exception& error) {
    print_error(error.what());
    return static_cast<int>(Exit::device);
  }
}

}  // namespace vkbench::cli
