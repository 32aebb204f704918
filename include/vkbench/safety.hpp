#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What the interpreter finds in a case, as plain data. docs/reference/undefined-behaviour.md
// describes each kind.
namespace vkbench {

enum class DefectKind : std::uint8_t {
  out_of_bounds,
  race,
  uninitialised,
  divergent_barrier,
  undefined_operation,
  subgroup_size,
};

/// Undefined behaviour of one kind at one line. The manual calls it a finding.
struct Defect {
  DefectKind kind = DefectKind::out_of_bounds;
  std::string file;
  std::uint32_t line = 0;                      ///< 0 if the SPIR-V has no lines
  std::optional<std::uint32_t> instruction{};  ///< Then its number in the module, from 1
  std::uint32_t subgroup_size = 0;             ///< The first at which it was seen
  std::uint64_t count = 0;
  std::string message{};  ///< It tells of the first time, and ends with the usual remedy

  bool is_same_as(const Defect& other) const {
    return kind == other.kind && file == other.file && line == other.line &&
           instruction == other.instruction;
  }
};

/// The lines of a file that have code, none of which ran.
struct LinesNotRun {
  std::string file;
  std::vector<std::uint32_t> lines;
};

struct Safety {
  std::vector<Defect> defects{};  ///< Those of allowed kinds too
  std::vector<DefectKind> allowed{};
  bool robust = false;
  std::vector<std::uint32_t> subgroup_sizes{};  ///< Empty if the size cannot matter
  std::uint64_t workgroups = 0;                 ///< In the kernel's dispatches
  std::uint64_t checked_workgroups = 0;
  std::string not_checked{};           ///< What the interpreter could not run, if anything
  std::vector<std::string> notes{};    ///< Remarks that accuse nothing
  std::vector<LinesNotRun> not_run{};  ///< Only `check` gives these
  std::string line_to_allow{};         ///< For the manifest, if it does not allow every defect
};

}  // namespace vkbench
