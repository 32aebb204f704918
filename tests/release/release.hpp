#pragma once

#include <stdexcept>
#include <string>

#include "vkbench/probe.hpp"

namespace vkbench::probes {
Probe invert();
}

namespace release {

vkbench::Probe tour();

// These write each struct twice. Designators pin its fields' names and order. The positional form
// then ends in a value that must reach the last field, which it cannot if one was put in between.
void check_probe_names();
void check_result_names();

inline void expect(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(std::string("release 0.1 promised that ") + claim);
}

}  // namespace release

#define EXPECT(...) release::expect(__VA_ARGS__, #__VA_ARGS__)
