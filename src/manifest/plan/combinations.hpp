#pragma once

#include <string>
#include <vector>

#include "manifest/plan/scope.hpp"
#include "vkbench/result.hpp"

namespace vkbench::manifest {

/// One value from each list that a manifest sweeps.
struct Combination {
  Settings defines{};  ///< Each holds only its chosen value
  Settings constants{};
  Scope scope{};
  std::string label{};
  std::string variant{};
  Params params{};
  CaseAxes axes{};
};

/// A manifest's combinations by number, before `where`. The last list changes fastest, and the
/// sizes slowest.
class Sweep {
 public:
  enum class Table : std::uint8_t { sizes, defines, subgroup_size, constants };
  struct List {
    Table table;
    const Setting* setting;
  };

  /// `manifest` must outlive the sweep. Throws a Fault with `remedy` past `most` combinations.
  Sweep(const Manifest& manifest, std::size_t most, std::string_view remedy);

  std::size_t count() const { return count_; }
  const std::vector<List>& lists() const { return lists_; }

  /// Combination number `index`; empty if `where` leaves it out, or if it has a fault.
  std::optional<Combination> at(std::size_t index, Faults& faults) const;
  /// True if `at` would give a combination. It is several times quicker than `at`.
  bool has(std::size_t index, Faults& faults) const;

 private:
  template <class Visit>
  bool walk(std::size_t index, Scope& scope, Faults& faults, Visit visit) const;

  const Manifest* manifest_;
  std::vector<List> lists_;
  std::size_t count_ = 1;
};

/// Every combination that meets `where` and has no fault, if they are few enough to run at once.
std::vector<Combination> combinations(const Manifest& manifest, Faults& faults);

/// The fault of a manifest whose `where` excludes every combination.
Fault nothing_meets_where(const Manifest& manifest);

}  // namespace vkbench::manifest
