#pragma once

#include <set>
#include <string>

#include "shader/module.hpp"

namespace vkbench::manifest {

/// Lines of a manifest for what a shader declares, with sizes and values that are likely to run.
class Guesses {
 public:
  /// `kernel` must outlive this object. The lines use the size `n` if the manifest has one.
  Guesses(const shader::Kernel& kernel, bool has_n);

  /// The problem's side, from the workgroup's shape and from arrays of fixed length.
  std::uint64_t side() const { return side_; }
  /// A TOML list with the side once for each dimension of the problem.
  std::string sides() const { return list_of_sides(dimensions_); }
  /// An expression, with no quotes, for the product of the sides.
  std::string elements() const;

  /// The line that gives `field` a value, such as `n = "n"`.
  std::string value_line(const shader::Field& field) const;
  /// The buffer that value_line names if `field` is an address, and its table with those of all
  /// that it leads to. Any other field has no tables.
  static std::string target_name(const shader::Field& field);
  std::string target_tables(const shader::Field& field) const;
  /// The table for a binding, with those of the buffers that its addresses lead to.
  std::string tables(const shader::Binding& binding) const;

  /// The name of the shader's own texel format, or of a usual one.
  static std::string_view format_for(const shader::Texels& texels);

 private:
  using Seen = std::set<std::string>;

  std::string list_of_sides(std::size_t count) const;
  bool is_address(const shader::Field& field) const;
  /// With no name to go by, a push constant that the code compares something with is a size.
  bool is_bound(const shader::Field& field) const;
  std::string value_of(const shader::Field& field) const;
  std::string target_tables(const shader::Field& field, Seen& seen) const;
  std::string block_lines(const shader::Layout& layout, bool all_settings, bool is_read,
                          shader::Steering steering, Seen& seen) const;
  /// The lines for the members that are drawn at random.
  std::string random_lines(std::span<const shader::Field> fields, shader::Steering steering) const;
  std::string texel_lines(const shader::Binding& binding) const;

  const shader::Kernel* kernel_;
  std::size_t dimensions_;
  std::uint64_t side_;
  std::string side_name_;
};

}  // namespace vkbench::manifest
