#pragma once

#include <map>

#include "shader/index.hpp"

namespace vkbench::shader {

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

/// In place of a variable, for all that is reached by an address.
inline constexpr std::uint32_t addressed_memory = 0;

/// By variable. It follows values through variables and calls, whatever the order of the code.
std::map<std::uint32_t, Steering> find_steering(const Index& index);

}  // namespace vkbench::shader
