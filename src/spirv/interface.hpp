#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "spirv/scalar.hpp"
#include "vkbench/commands.hpp"
#include "vkbench/units.hpp"

// What a shader expects of the program that runs it. Each function here takes valid SPIR-V, and
// throws UsageError for a shader that vkbench has no way to feed.
namespace vkbench::spirv {

using Words = std::vector<std::uint32_t>;

/// All that something answers to, the most telling first.
struct Names {
  std::vector<std::string> all;

  const std::string& best() const { return all.front(); }
  bool has(std::string_view name) const { return std::ranges::find(all, name) != all.end(); }
};

/// A scalar, a vector or a matrix in a block, in all the arrays that it is part of.
struct Field {
  struct Axis {
    std::uint64_t count;  ///< 0 for a runtime array
    std::uint64_t stride;
  };

  std::string name;  ///< With dots, inside structures
  Scalar type;
  std::uint64_t offset = 0;
  std::vector<Axis> axes{};  ///< Outermost first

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
  std::vector<Field> fields;
  std::uint64_t fixed_bytes = 0;
  std::uint64_t element_bytes = 0;  ///< Of the runtime array that follows them; 0 without one
};

/// A storage or uniform buffer.
struct Block {
  Names names;
  Slot slot;
  Layout layout;
  bool used = false;
  bool readable = true;
  bool writable = true;
};

/// A specialisation constant.
struct Constant {
  Names names;
  std::uint32_t id = 0;
  Scalar type;
  std::uint64_t default_bits = 0;
};

struct Interface {
  std::vector<Block> blocks;  ///< By set and binding
  Layout push;
  bool reads_grid_size = false;
};

/// The compute entry point called `wanted`. If that is empty: the only one, or else main.
std::string choose_entry(const Words& words, const std::string& wanted);
std::vector<Constant> reflect_constants(const Words& words, const std::string& entry);
/// Specialisation constants must have been made ordinary ones.
Interface reflect_interface(const Words& words, const std::string& entry);

}  // namespace vkbench::spirv
