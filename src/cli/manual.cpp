
#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "vkbench/error.hpp"

namespace vkbench::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) escaped += c == '\\' ? "\\e" : c == '-' ? "\\-" : std::string(1, c);
  return escaped;
}

std::string man_entry(const Parameter& parameter) {
  std::string names = parameter.positional ? "" : "--" + parameter.name;
  if (parameter.letter != 0) names = fmt::format("-{}, {}", parameter.letter, names);
  return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(names), roff(parameter.value_name),
                     roff(parameter.help));
}

std::string man_page(std::span<const Command> commands) {
  std::string page = R"(.TH VKBENCH 1 "" "vkbench )" VKBENCH_VERSION R"("
.SH NAME
vkbench \- Vulkan compute benchmarks that check every answer before they time it
.SH SYNOPSIS
.B vkbench
.I COMMAND
.RI [ OPTION ...]
.SH COMMANDS
)";
  std::string shared;
  for (const Command& command : commands) {
    page += fmt::format(".SS {}\n{}.\n", command.name, roff(command.summary));
    std::vector<std::string> common;
    for (const Parameter& parameter : command.parameters) {
      const std::string entry = man_entry(parameter);
      const bool is_known = shared.find(entry) != std::string::npos;
      if (parameter.group == every_probe_group)
        shared += is_known ? "" : entry;
      else if (is_known)
        common.push_back("\\%" + roff("--" + parameter.name));
      else
        page += entry;
    }
    if (!common.empty())
      page += fmt::format(".PP\nOf the options of every probe, it takes {}.\n",
                          fmt::join(common, ", "));
    for (const Command& subcommand : command.subcommands)
      page += fmt::format(
          ".TP\n\\fB{0} {1}\\fR\nThe same for the kernel of {1}, with the options of that "
          "command.\n",
          command.name, subcommand.name);
    page += ".PP\n.EX\n";
    for (const std::string& example : command.examples) page += roff(example) + '\n';
    page += ".EE\n";
  }
  return page + ".SH OPTIONS OF EVERY PROBE\n" + shared + R"(.SH EXIT STATUS
.IP 0
Everything that ran was right.
.IP 1
An output differed from its reference.
.IP 2
Bad usage, or a file that cannot be read or written.
.IP 3
No usable device, or it failed, or no case could run.
.IP 4
A comparison found a regression.
.IP 130
Interrupted; what had finished is printed and saved.
.SH ENVIRONMENT
.TP
.B VKBENCH_DEVICE
The default for \-\-device.
.TP
.B NO_COLOR
Turns colour off.
.SH SEE ALSO
The full manual is installed in share/doc/vkbench.
)";
}

/// Where it offers nothing, bash goes on to file names.
std::string bash_completion(std::span<const Command> commands) {
  std::string names;
  std::string values;
  std::string options;
  const auto add = [&](const std::string& path, const Command& command) {
    std::string flags = "--help";
    for (const Parameter& parameter : command.parameters) {
      if (!parameter.positional) flags += " --" + parameter.name;
      const std::string choices =
          fmt::format("    '{} {}') words='{}' ;;\n", path.substr(0, path.find(' ')),
                      parameter.positional ? command.name : "--" + parameter.name,
                      fmt::join(parameter.choices, " "));
      if (!parameter.choices.empty() && values.find(choices) == values.npos) values += choices;
    }
    options += fmt::format("    '{} '*) words='{}' ;;\n", path, flags);
  };
  for (const Command& command : commands) {
    names += command.name + ' ';
    for (const Command& subcommand : command.subcommands)
      add(command.name + ' ' + subcommand.name, subcommand);
    add(command.name, command);
  }
  return fmt::format(R"(_vkbench() {{
  local words= typed=${{COMP_WORDS[COMP_CWORD]}}
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD-1]}}" in
{}  esac
  [[ $typed == -* ]] && case "${{COMP_WORDS[*]:1}}" in
{}  esac
  ((COMP_CWORD == 1)) && words='{}--help --version'
  COMPREPLY=($(compgen -W "$words" -- "$typed"))
}}
complete -o default -F _vkbench vkbench
)",
                     values, options, names);
}

}  // namespace

Command manual_command(const std::vector<Command>& commands) {
  return {
      .name = "generate",
      .summary = "Print the man page, or completion for bash",
      .group = "This machine",
      .examples = {"vkbench generate man > vkbench.1"},
      .parameters = {{.name = "what",
                      .help = "man or bash",
                      .value_name = "WHAT",
                      .positional = true,
                      .choices = {"man", "bash"}}},
      .run = [&commands](const Invocation& invocation) {
        if (!invocation.has("what")) throw UsageError("say what to generate: man or bash");
        print(invocation.value("what") == "man" ? man_page(commands) : bash_completion(commands));
        return Exit::ok;
      }};
}

}  // namespace vkbench::cli
