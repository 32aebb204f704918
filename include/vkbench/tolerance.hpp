#pragma once

#include <cstdint>
#include <optional>

namespace vkbench {

/// A real number passes if it is within any one bound of the expected one. With any tolerance, a
/// NaN matches every NaN and nothing else.
struct Tolerance {
  std::optional<std::uint64_t> ulp;
  std::optional<double> absolute;
  std::optional<double> relative{};  ///< As a share of the expected number's size

  bool exact() const { return !ulp && !absolute && !relative; }
  bool operator==(const Tolerance&) const = default;
};

}  // namespace vkbench
