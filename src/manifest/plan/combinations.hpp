#pragma once

#include <string>
#include <vector>

#include "manifest/plan/scope.hpp"
#include "vkbench/result.hpp"

namespace vkbench::manifest {

/// One value from each list that a manifest sweeps.
struct Combination {
  Settings defines{};  ///< Each with just that value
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

  /// `manifest` must outlive it. Past `most` combinations, it throws a Fault that has the `remedy`.
  Sweep(const Manifest& manifest, std::size_t most, std::string_view remedy);

  std::size_t count() const { return count_; }
  const std::vector<List>& lists() const { return lists_; }

  /// Empty if `where` leaves it out, or if it has a fault.
  std::optional<Combination> at(std::size_t index, Faults& faults) const;
  /// As `at`, but several times quicker.
  bool has(std::size_t index, Faults& faults) const;

 private:
  template <class Visit>
  bool walk(std::size_t index, Scope& scope, Faults& faults, Visit visit) const;

  const Manifest* manifest_;
  std::vector<List> lists_;
  std::size_t count_ = 1;
};

/// All that meet `where` and have no fault, if they are few enough to run at once.
std::vector<Combination> combinations(const Manifest& manifest, Faults& faults);

/// For a manifest whose `where` leaves nothing.
Fault nothing_meets_where(const Manifest& manifest);

}  // namespace vkbench::manifest
