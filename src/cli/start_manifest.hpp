#pragma once

#include "cli/command.hpp"
#include "vkbench/units.hpp"

namespace vkbench::cli {

/// The options that only `run --init` takes.
std::vector<Parameter> init_parameters();

/// Writes a manifest beside `shader`. The compiler gets `timeout`.
Exit start_manifest(const std::string& shader, const Invocation& invocation, Nanoseconds timeout);
/// The text of that manifest. This compiles the shader, so it is for a worker.
std::string starter_text(const std::string& shader, const Invocation& invocation);

}  // namespace vkbench::cli
