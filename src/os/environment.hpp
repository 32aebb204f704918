#pragma once

#include <string>

namespace vkbench::os {

/// The value of an environment variable, or empty if it is not set.
std::string environment(const char* name);
/// Sets an environment variable, unless the user has.
void set_default_environment(const char* name, const char* value);

/// The id of this process, which tells a forked copy of it from the original.
int process_id();
/// The name that this process was started by, without its folder.
std::string process_name();

}  // namespace vkbench::os
