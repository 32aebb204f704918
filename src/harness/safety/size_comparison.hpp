#pragma once

#include "harness/safety/answers.hpp"

namespace vkbench::harness {

/// What a program gives at one or more subgroup sizes.
struct SizedAnswer {
  std::vector<std::uint32_t> sizes;
  Outputs outputs;
  std::optional<Judgement> judgement;  ///< Empty if there is nothing to compare it with

  bool is_right() const { return judgement && judgement->fault.empty(); }
};

/// Runs the program again at a size, rounding up. It gives nothing if that does not end in time.
using RoundUp = std::function<std::optional<Outputs>(std::uint32_t size)>;

/// Fills in `suspect` if the answers differ by more than their tolerance and rounding can explain.
/// They are compared with one that is right, or else with that of `fallback_size`.
std::optional<Defect> compare_sizes(const program::Program& program,
                                    std::span<const SizedAnswer> answers,
                                    std::uint32_t fallback_size, const RoundUp& round_up,
                                    Defect suspect);

}  // namespace vkbench::harness
