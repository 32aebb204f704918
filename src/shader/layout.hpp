#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "shader/scalar.hpp"
#include "vkbench/units.hpp"

namespace vkbench::shader {

class Index;

/// A scalar, a vector or a matrix in a block, in all the arrays that it is part of.
struct Field {
  struct Axis {
    std::uint64_t count;  ///< 0 for a runtime array
    std::uint64_t stride;

    bool operator==(const Axis&) const = default;
  };

  std::string name{};  ///< With dots, inside structures
  Scalar type;
  std::uint64_t offset = 0;
  std::vector<Axis> axes{};        ///< Outermost first
  std::uint32_t pointer_type = 0;  ///< The type's id, if this is declared as a buffer's address
  std::string alias{};             ///< Its name in another shader, if one of the two is stripped

  /// A pointer's id says nothing outside its own module, so it does not count.
  bool operator==(const Field& other) const {
    return name == other.name && type == other.type && offset == other.offset && axes == other.axes;
  }

  // These two are for a buffer of `size` bytes, which holds whole elements.
  std::uint64_t length(const Axis& axis, std::uint64_t size) const {
    return axis.count != 0 ? axis.count : ceil_div(size - std::min(size, offset), axis.stride);
  }
  std::uint64_t count(std::uint64_t size) const {
    std::uint64_t values = 1;
    for (const Axis& axis : axes) values *= length(axis, size);
    return values;
  }

  /// Calls `visit` with the offset of each of its values that lies within `size` bytes.
  template <class Visit>
  void for_each(std::uint64_t size, const Visit& visit) const {
    walk(offset, axes, size, visit);
  }

 private:
  template <class Visit>
  void walk(std::uint64_t at, std::span<const Axis> inner, std::uint64_t size,
            const Visit& visit) const {
    const auto [count, stride] = inner.empty() ? Axis{1, 0} : inner.front();
    for (std::uint64_t index = 0; at + type.bytes <= size && (count == 0 || index < count);
         ++index, at += stride) {
      if (inner.size() <= 1)
        visit(at);
      else
        walk(at, inner.subspan(1), size, visit);
    }
  }
};

struct Layout {
  std::vector<Field> fields{};
  std::uint64_t fixed_bytes = 0;
  std::uint64_t element_bytes = 0;  ///< Stride of the runtime array at the end; 0 without one

  bool operator==(const Layout&) const = default;

  /// A runtime array of `type`.
  static Layout array_of(const std::string& name, Scalar type) {
    return {{{name, type, 0, {{0, type.bytes}}}}, 0, type.bytes};
  }
  /// A runtime array of what this is, unless it has one already.
  Layout repeated() const;
  /// The type that all of its values have, if there is one.
  std::optional<Scalar> sole_type() const;
  /// True if some of its bytes belong to no value.
  bool is_padded() const;
};

/// The layout of a type in a valid module. Throws UsageError if a length is unknown, or if the type
/// has too many members.
Layout layout_of(const Index& index, std::uint32_t type);

}  // namespace vkbench::shader
