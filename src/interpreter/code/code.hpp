#pragma once

#include <set>
#include <string>
#include <variant>
#include <vector>

#include "interpreter/code/operation.hpp"
#include "vkbench/commands.hpp"

// A shader as the interpreter runs it: one list of ops on scalars, with every call inlined. Blocks
// are in structured order, so invocations reconverge if the one that is furthest behind goes first.
namespace vkbench::interpreter {

/// A register, which holds one scalar for each invocation of a workgroup.
using Row = std::uint32_t;
using Rows = std::vector<Row>;
/// An index into Code::ops.
using Pc = std::uint32_t;

inline constexpr int lane_bits = 11;

/// Where an op came from.
struct Place {
  std::string_view file;
  std::uint32_t line = 0;         ///< 0 if the module has no lines
  std::uint32_t instruction = 0;  ///< Counted from 1, in the module's order

  /// Equal for the ops of one line, or else of one instruction.
  auto key() const { return std::tuple(file, line, line == 0 ? instruction : 0); }
  /// Such as "sum.comp:12".
  std::string text() const;
};

/// Kinds of memory, which a fence orders one by one.
enum class Space : std::uint8_t { shared, buffer, image };
enum class Scope : std::uint8_t { subgroup, workgroup, device };

struct Fence {
  Scope scope = Scope::device;
  std::array<bool, 3> spaces{};
  bool acquires = false;
  bool releases = false;
};

/// A pointer that is no device address has a view's number in its top bits. Its offset is biased,
/// so that a negative one leaves that number alone. View 0 is that of the null pointer.
inline constexpr int view_shift = 48;
inline constexpr std::uint64_t offset_bias = std::uint64_t{1} << (view_shift - 1);
constexpr std::uint64_t pointer_to_view(std::uint64_t view) {
  return view << view_shift | offset_bias;
}

/// An index that is known only as the shader runs.
struct Subscript {
  enum class Kind : std::uint8_t {
    bounded,
    open,                ///< Into a runtime array
    relative,            ///< From one element to another, in either direction
    uniform_descriptor,  ///< Bounded, and it must not vary within a subgroup
  };

  Kind kind;
  std::uint8_t bits;
  std::uint64_t stride;
  std::uint64_t length = 0;  ///< For the two bounded kinds
};

/// An op with an Address takes its base, then each subscript, and then any other operands. For a
/// local variable, the base is its first row, and offsets count rows.
struct Address {
  std::uint64_t offset = 0;
  std::vector<Subscript> subscripts{};
  bool is_physical = false;     ///< The base is a device address
  std::uint64_t alignment = 1;  ///< What the shader promises of such an address

  std::size_t operands() const { return 1 + subscripts.size(); }
};

/// One scalar of a value in memory.
struct Part {
  std::uint64_t offset;
  std::uint32_t bytes;
};

namespace ops {

struct Copy {};
/// Makes its results undefined.
struct Unset {};
struct LoadLocal {
  Address address;
};
struct StoreLocal {
  Address address;
};
/// Gives an address as a pointer.
struct Locate {
  Address address;
  bool is_access = false;  ///< Otherwise a bad subscript matters only if the pointer is used
};
struct Load {
  Address address;
  std::vector<Part> parts;
};
struct Store {
  Address address;
  std::vector<Part> parts;
};
/// It takes a value and a comparand, as far as it needs them, and gives the old value.
struct Atomic {
  enum class Kind : std::uint8_t { load, store, exchange, compare_exchange, update };

  Address address;
  Kind kind;
  std::uint32_t bytes;
  Fence fence;
  std::optional<Arithmetic> update{};
};
struct ArrayLength {
  Address address;
  std::uint64_t stride;
};
struct Barrier {
  std::optional<Scope> execution;  ///< Empty for a fence alone
  Fence fence;
};

/// Combines a value over the active lanes of each subgroup.
struct Reduce {
  Arithmetic combine;
  std::uint64_t identity;
  SpvGroupOperation extent;
  std::uint64_t cluster;
};
/// It takes a value, and the lane of the subgroup to take that from.
struct Shuffle {
  std::uint8_t bits;
};
/// A multiply-add of cooperative matrices. It takes the elements of A, B and C, all of one type.
struct MatrixProduct {
  std::uint32_t m, n, k;
  std::array<std::uint32_t, 3> rows;  ///< Elements in each lane, of A, B and C
  Arithmetic multiply;
  Arithmetic add;
};
/// Reports a subgroup that is not all there, which a cooperative matrix needs.
struct RequireSubgroup {};

// Each of these takes an image first. Coordinates are x, y and z, of which the last that the image
// has may be the layer.

/// It takes coordinates and a level.
struct ReadTexel {
  shader::Scalar type;
};
/// It takes coordinates and the channels.
struct WriteTexel {
  shader::Scalar type;
};
/// It takes coordinates, and gives a pointer.
struct LocateTexel {};
/// It takes a level.
struct ImageSize {};
struct ImageLevels {};
/// It takes a sampler, coordinates as floats, three offsets, and as floats the least level of
/// detail and then either the level or three derivatives along x and three along y.
struct Sample {
  shader::Scalar type;
  std::optional<std::uint32_t> gathered{};  ///< The channel, if this is a gather
};

/// It takes a selector if it has cases.
struct Branch {
  Pc otherwise;
  std::vector<std::pair<std::uint64_t, Pc>> cases{};
  bool ends_fixed_loop = false;  ///< It goes back, and a compiler can know how often
};
struct Stop {
  bool is_unreachable = false;
};

}  // namespace ops

struct Op {
  using Action =
      std::variant<Arithmetic, ops::Copy, ops::Unset, ops::LoadLocal, ops::StoreLocal, ops::Locate,
                   ops::Load, ops::Store, ops::Atomic, ops::ArrayLength, ops::Barrier, ops::Reduce,
                   ops::Shuffle, ops::MatrixProduct, ops::RequireSubgroup, ops::ReadTexel,
                   ops::WriteTexel, ops::LocateTexel, ops::ImageSize, ops::ImageLevels, ops::Sample,
                   ops::Branch, ops::Stop>;

  Action action;
  Rows in;
  Rows out;
  OpId id = 0;
  std::uint32_t cost = 1;  ///< About how many nanoseconds it takes for each lane
  Place place{};
  std::string_view variable{};  ///< The name of what it accesses
  bool is_coherent = false;     ///< Its access can be seen from other workgroups
  /// It runs only in the lanes where the last rows of `in` have these values, and gives others 0.
  std::vector<bool> guards{};
};

struct SharedVariable {
  std::uint64_t offset;
  std::uint64_t bytes;
  bool is_zeroed;
};

struct Code {
  std::vector<Op> ops;
  Row rows = 0;
  std::vector<std::pair<Row, std::uint64_t>> constants;
  Row undefined_row = 0;
  std::vector<std::pair<SpvBuiltIn, Rows>> built_ins;
  /// The views are the null one, the descriptors, the push constants, and then these.
  std::vector<SharedVariable> shared;
  std::uint64_t shared_bytes = 0;
  Extent workgroup{1, 1, 1};
  std::uint32_t subgroup_size = 0;

  /// Each source line, with the start of a block that it has code in.
  std::vector<std::pair<Place, Pc>> lines;
  /// The likeliest line to make the answer depend on the subgroup size. Empty if none can.
  std::optional<Place> subgroup_suspect;
  std::string
      subgroup_clue;  ///< What that line does that is suspect; empty if it merely comes first
  std::set<std::string, std::less<>> texts;  ///< What the string_views point to

  std::uint32_t lanes() const {
    return static_cast<std::uint32_t>(workgroup[0] * workgroup[1] * workgroup[2]);
  }
};

}  // namespace vkbench::interpreter
