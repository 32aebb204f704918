#pragma once

#include "interpreter/code/code.hpp"

namespace vkbench::interpreter {

/// Guards each read and each division that only one side of a `?:`, `&&` or `||` needs, so that
/// `i < n ? x[i] : 0` reads nothing past the end. No value that is used changes.
void short_circuit(Code& code);

}  // namespace vkbench::interpreter
