#pragma once

#include "cli/command.hpp"
#include "harness/harness.hpp"
#include "vkbench/tunable.hpp"

namespace vkbench::cli {

using MakeTunable =
    std::function<std::unique_ptr<Tunable>(const Invocation&, const harness::Settings&)>;

/// A `tune` that searches whatever kernel `make_tunable` gives.
Command tune_command_for(const MakeTunable& make_tunable);

}  // namespace vkbench::cli
