#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace vkbench::worker {
class Worker;
}

namespace vkbench::cli {

enum class Exit : std::uint8_t {
  ok = 0,
  mismatch = 1,
  usage = 2,
  device = 3,
  regression = 4,
  interrupted = 130,
};

inline constexpr const char* every_probe_group = "Options of every probe";

/// An option or a positional argument, as the parser needs to know it.
struct Parameter {
  enum class Takes : std::uint8_t {
    nothing,
    one,
    optional_one,
    one_each_time,
    many,
    rest,  ///< Every word after `--`, just as it is
  };

  std::string name;  ///< Without dashes
  char letter = 0;
  std::string help;
  std::string value_name{};
  Takes takes = Takes::one;
  bool positional = false;
  std::vector<std::string> choices{};
  std::string group = "Options";
};

using Takes = Parameter::Takes;

/// What the user typed, by parameter name.
struct Invocation {
  std::vector<std::string> command_line;
  std::map<std::string, std::vector<std::string>> values;

  bool has(const std::string& name) const { return values.contains(name); }
  std::optional<std::string> value(const std::string& name) const {
    return has(name) ? std::optional(values.at(name).back()) : std::nullopt;
  }
  std::vector<std::string> all(const std::string& name) const {
    return has(name) ? values.at(name) : std::vector<std::string>{};
  }
};

/// A subcommand.
struct Command {
  std::string name;
  std::string summary;
  std::string group;
  std::vector<std::string> examples;
  std::vector<Parameter> parameters;
  std::function<Exit(const Invocation&)> run;
  /// What each worker that `run` starts does in place of it.
  std::function<void(const Invocation&, const worker::Worker&)> work{};
  std::vector<Command> subcommands{};  ///< They also take those of its options that they list
};

/// The whole of `main`: prints help or the version, or runs the command that was asked for.
int run_program(std::span<const Command> commands, int argc, char** argv);

}  // namespace vkbench::cli
