#pragma once

#include <span>

#include "profile/protocol.hpp"
#include "vkbench/result.hpp"

namespace vkbench::profile {

/// What is kept of a pipeline for naming its rows.
struct KernelIdentity {
  explicit KernelIdentity(const KernelFacts& facts);

  /// The name of its rows under a debug label, which may be empty.
  std::string name_under(const std::string& label) const;
  /// The part of a label that tells its rows apart: none if the program named the pipeline.
  std::string telling_part(const std::string& label) const;
  std::string short_hash() const;

  Hash code;  ///< Covers the entry point too
  std::string entry;
  std::string given_name;   ///< From the program
  std::string module_name;  ///< From the SPIR-V
  Params settings;          ///< Its constants, and any subgroup size
};

/// What a row's name is made from.
struct RowIdentity {
  const KernelIdentity* kernel;  ///< Null for the row of all kernels past the limit
  std::string label;
  std::optional<Grid> grid;  ///< Empty for the row of all further grids
  std::uint32_t device;      ///< 0 for the busiest one
};

/// Gives each result a label, a variant and a name that no other has. Constants and hashes appear
/// only where two rows would be alike without them, so a name survives an edit to its shader.
void name_results(std::span<const RowIdentity> rows, std::span<Result> results);

/// A grid without its trailing sides of 1, such as 64x32.
std::string grid_text(const Grid& grid);

/// Text from the program, made valid, printable and short.
std::string tamed(std::string_view text);

}  // namespace vkbench::profile
