#pragma once

#include <vector>

#include "interpreter/code/code.hpp"
#include "shader/index.hpp"

namespace vkbench::interpreter {

struct Type {
  std::uint32_t id = 0;
  std::uint32_t opcode = 0;
  /// That of its components. A pointer, an image and a sampler are each a 64-bit integer.
  shader::Scalar scalar{.bytes = 8};
  const Type* element =
      nullptr;               ///< Of a vector, a matrix or an array; or what a pointer points to
  std::uint64_t length = 0;  ///< 0 for a runtime array
  std::vector<const Type*> members{};
  SpvStorageClass storage = SpvStorageClassFunction;  ///< For a pointer
  std::array<std::uint32_t, 2> sides{};               ///< A cooperative matrix's rows and columns

  // These three are capped, at far more than any shader that runs can have.
  std::uint64_t rows = 1;   ///< Its scalars, in each invocation
  std::uint64_t bytes = 8;  ///< With each scalar aligned to its own size
  std::uint64_t alignment = 8;
  std::uint32_t depth = 0;

  /// Works out the four above, from the element or the members. Throws Unsupported.
  void measure();
};

/// A place within a variable, with what is needed to go further in.
struct Cursor {
  enum class Layout : std::uint8_t { rows, natural, decorated };

  const shader::Index* index;
  const Type* type;
  Layout layout;
  std::uint64_t offset = 0;
  std::uint64_t matrix_stride = 0;
  bool is_row_major = false;

  /// The distance between elements.
  std::uint64_t stride() const;
  /// A member, or an element.
  Cursor child(std::uint64_t number) const;
  /// Adds the scalars that are here, in order.
  void add_parts(std::vector<Part>& parts) const;
  /// The offset that follows the furthest of them.
  std::uint64_t end() const;
};

}  // namespace vkbench::interpreter
