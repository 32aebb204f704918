#pragma once

#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "cli/command.hpp"

// What the commands that read result files share.
namespace vkbench::cli {

using Paths = std::vector<std::string>;

Parameter file_list(std::string name, std::string help, bool positional);
Parameter format_choice(std::vector<std::string> names);
Parameter threshold_parameter();

/// The value of --threshold, as a share. Throws UsageError.
double read_threshold(const Invocation& invocation);

/// What `compare` and `ab` fail on.
std::vector<Parameter> gate_parameters();
analysis::GateRules read_gate_rules(const Invocation& invocation);

}  // namespace vkbench::cli
