#pragma once

#include <map>
#include <set>

#include "shader/index.hpp"

// What a shader's code does with its buffers and images.
namespace vkbench::shader {

/// What code does with a variable, whatever its declaration allows. In doubt, it reads and writes.
struct Access {
  bool reads = false;
  bool writes = false;
  bool indexes_dynamically = false;  ///< Its outermost index is not a constant
};

/// The access to each global variable that `function`, or any that it calls, refers to.
std::map<std::uint32_t, Access> find_accesses(const Index& index, std::uint32_t function);

/// The offsets of the push constants whose integers go straight into a test such as `i < n`.
std::set<std::uint64_t> compared_push_constants(const Index& index);

/// Which of a buffer's or an image's values decide an index, an address or the end of a loop. Just
/// any number there could send the shader out of bounds, or keep it running for hours.
struct Steering {
  bool by_integers = false;
  bool by_reals = false;

  Steering& operator|=(const Steering& other) {
    by_integers |= other.by_integers;
    by_reals |= other.by_reals;
    return *this;
  }
};

/// Stands in place of a variable's id for all memory that is reached by an address.
inline constexpr std::uint32_t addressed_memory = 0;

/// Each variable's steering. Values are followed through variables and calls, in any order of code.
std::map<std::uint32_t, Steering> find_steering(const Index& index);

}  // namespace vkbench::shader
