#include "interpreter/code/code.hpp"

#include <fmt/core.h>

namespace vkbench::interpreter {

std::string Place::text() const {
  return line != 0 ? fmt::format("{}:{}", file, line)
                   : fmt::format("{}, instruction {}", file, instruction);
}

}  // namespace vkbench::interpreter
