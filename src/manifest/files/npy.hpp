#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "shader/scalar.hpp"
#include "vkbench/data.hpp"

namespace vkbench::manifest {

using ArrayShape = std::vector<std::uint64_t>;  ///< In NumPy's order: the slowest axis first

/// A whole NumPy array file, of which only the header has been read.
struct NpyFile {
  shader::Scalar type;
  ArrayShape shape;
  Data values;  ///< In C's order

  /// Throws UsageError, which names the file.
  static NpyFile open(const std::filesystem::path& path);
  std::uint64_t count() const { return values.size() / type.bytes; }
};

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// The type that a file holds such values as. What NumPy lacks is held as its bits.
shader::Scalar npy_type_for(shader::Scalar type);
/// NumPy's name, such as float32, for a type that npy_type_for gave.
std::string numpy_name(shader::Scalar type);
/// The shape as a Python tuple.
std::string shape_text(const ArrayShape& shape);

/// Throws UsageError.
void save_npy(const std::filesystem::path& path, shader::Scalar type, const ArrayShape& shape,
              std::span<const std::byte> values);

}  // namespace vkbench::manifest
