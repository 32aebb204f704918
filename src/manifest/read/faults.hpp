#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "vkbench/error.hpp"

namespace vkbench::manifest {

/// A line of a manifest.
struct Place {
  std::string file;
  std::uint32_t line = 1;

  /// Throws Fault.
  [[noreturn]] void refuse(std::string_view message) const;
};

/// Something wrong at a line of a manifest.
struct Fault : UsageError {
  /// A line break in a message comes from one of the manifest's names, unless a tool wrote it.
  enum class Lines : bool { one, several };

  Fault(const Place& place, std::string_view message, Lines lines = Lines::one);

  std::uint32_t line;
};

/// All that is wrong with one manifest, to be told at once.
class Faults {
 public:
  /// Where suggested lines belong.
  enum class Paste : std::uint8_t { under_push, at_end };

  void add(const Place& place, std::string_view message) { add(Fault(place, message)); }
  void add(const Fault& fault);
  void add_unless_settled(const Fault& fault) {
    if (!settled_lines_.contains(fault.line)) add(fault);
  }
  /// False if `body` threw a Fault, which is then kept.
  template <class Body>
  bool attempt(Body body) {
    try {
      body();
      return true;
    } catch (const Fault& fault) {
      add_unless_settled(fault);
      return false;
    }
  }
  /// From now on, `attempt` keeps nothing for a line that has a fault already. Every combination of
  /// a sweep would otherwise repeat it, with other numbers.
  void settle();

  /// Suggests manifest lines that would mend a fault. Each text is shown once.
  void suggest(Paste where, const std::string& lines);
  void set_has_push_table(bool has) { has_push_table_ = has; }

  std::size_t count() const { return faults_.size(); }
  /// Throws UsageError if there are any faults.
  void raise() const;

 private:
  std::vector<Fault> faults_;
  std::set<std::uint32_t> settled_lines_;
  std::set<std::string> suggested_;
  std::string under_push_;
  std::string at_end_;
  bool has_push_table_ = false;
};

}  // namespace vkbench::manifest
