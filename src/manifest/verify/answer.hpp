#pragma once

#include <memory>
#include <string>
#include <vector>

#include "manifest/plan/plan.hpp"

namespace vkbench::manifest {

/// What one output must hold.
struct Answer {
  Data expected;
  /// For each byte, whether the reference left it alone; empty if it left none. It is known once
  /// `expected` has been loaded.
  std::shared_ptr<const std::vector<bool>> unwritten = std::make_shared<std::vector<bool>>();
  std::optional<Data> length_holder{};  ///< The right content of the output that has its length

  bool leaves_alone(std::uint64_t at) const { return at < unwritten->size() && (*unwritten)[at]; }
};

/// The answer in the output's `expected` file.
Answer answer_in_file(const PlannedResource& output);
/// For each byte, whether it is padding; empty if none is.
std::vector<bool> padding_of(const PlannedResource& resource);

RealMap real_map(const PlannedResource& resource);
/// The output beside what it must hold.
ComparedOutput compared(const PlannedResource& output, std::span<const std::byte> expected,
                        std::span<std::byte> actual);
/// The number of elements that the answer's length gives, or else all that there is room for.
std::uint64_t length_of(const Leeway& leeway, const Answer& answer);
/// Throws UsageError unless the output can hold that many. Which of them fit would be chance.
void require_room(const PlannedResource& output, std::uint64_t length);
/// True if the value of this type at byte `at` is compared, when the first `elements` count.
bool is_compared(const Leeway& leeway, std::uint64_t elements, shader::Scalar type,
                 std::uint64_t at);

/// An output whose poison is outside the tolerance.
Output expected_output(const PlannedResource& resource, const Answer& answer);

/// Says how little of an output a check against `answer` can vouch for. Throws UsageError if it is
/// none of it: every value is NaN, or a constant would pass only because of the tolerance.
Caveats assess_strength(const PlannedResource& resource, const Answer& answer);

/// Lines that give the first wrong values by name, the worst error, and the tolerance that would
/// pass. `output` is what expected_output made of `resource` and `answer`.
program::MismatchAccount describe_mismatch(const PlannedResource& resource, const Answer& answer,
                                           const Output& output,
                                           std::span<const std::byte> expected,
                                           std::span<std::byte> actual);

/// A sentence, with no full stop, on the key that lets an output be in any order.
std::string order_remedy(const PlannedResource& output);

}  // namespace vkbench::manifest
