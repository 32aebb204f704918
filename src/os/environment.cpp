#include "os/environment.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace vkbench::os {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void set_default_environment(const char* name, const char* value) { setenv(name, value, 0); }

int process_id() { return getpid(); }

std::string process_name() { return program_invocation_short_name; }

}  // namespace vkbench::os
