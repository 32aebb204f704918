#pragma once

#include <map>

#include "shader/index.hpp"

namespace vkbench::shader {

/// What code does with a variable, whatever its declaration allows. In doubt, it reads and writes.
struct Access {
  bool reads = false;
  bool writes = false;
  bool indexes_dynamically = false;  ///< Its outermost index is not a constant
};

/// The access to each global variable that `function`, or any that it calls, refers to.
std::map<std::uint32_t, Access> find_accesses(const Index& index, std::uint32_t function);

}  // namespace vkbench::shader
