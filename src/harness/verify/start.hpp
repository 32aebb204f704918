#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "harness/execute/held_resource.hpp"

namespace vkbench::harness {

/// What a buffer with no initial content is made to hold before a checked run.
struct Pattern {
  /// shaders/check_start.comp knows these by their numbers.
  enum class Kind : std::uint8_t { as_left, wrong, one_word, random, half_random };

  Kind kind = Kind::wrong;
  std::uint32_t word = 0xa5a5a5a5;  ///< The fill for one_word, and for `wrong` with no reference
  std::string_view text = "garbage";

  /// True if every run finds the same bytes.
  bool is_fixed() const { return kind == Kind::wrong || kind == Kind::one_word; }
  bool operator==(const Pattern&) const = default;
};

inline constexpr Pattern as_left{Pattern::Kind::as_left, 0, "the last run left it"};

/// What outputs and scratch hold before a checked run. By default, every output byte is wrong.
struct Start {
  Pattern outputs{};
  Pattern scratch{};

  bool is_fixed() const { return outputs.is_fixed() && scratch.is_fixed(); }
  const Pattern& for_role(program::Resource::Role role) const {
    return role == program::Resource::Role::output ? outputs : scratch;
  }
};

/// The starts that matter for these resources: the default, and then the most telling first.
std::vector<Start> starts_for(std::span<const program::Resource> resources);

/// Writes a start from the host. `seed` picks the random bytes.
void write_start(HeldResources resources, const Start& start, std::uint32_t seed = 0);

}  // namespace vkbench::harness
