#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shader/constants.hpp"
#include "shader/scalar.hpp"
#include "vkbench/commands.hpp"

namespace vkbench::shader {

/// Something that takes a feature of the device, though no capability declares it.
enum class Usage : std::uint8_t {
  extended_subgroup_types,
  workgroup_size_by_id,
  scalar_block_layout,
  initialised_shared_memory,
  buffer_int64_atomics,
  shared_int64_atomics,
  scalar_shared_layout,
  device_clock,
  clustered_rotation,
  fma16,
  fma64,
};

/// An execution mode that says how reals of one width round, or treat special values.
struct FloatControl {
  std::uint32_t mode;
  std::uint32_t bits;

  bool operator==(const FloatControl&) const = default;
};

/// One kind of atomic operation on reals. Each is a feature of its own.
struct RealAtomic {
  enum class Place : std::uint8_t { buffer, shared, image };
  enum class Operation : std::uint8_t { exchange, add, min_max };

  Place place;
  std::uint32_t bits;
  Operation operation;

  auto operator<=>(const RealAtomic&) const = default;
};

/// A multiply-add of KHR cooperative matrices: m x k times k x n, plus m x n.
struct MatrixProduct {
  std::uint32_t m = 0;
  std::uint32_t n = 0;
  std::uint32_t k = 0;
  std::array<Scalar, 4> types{};  ///< The two factors, the addend and the result; never signed
  std::uint32_t invocations = 0;  ///< Those of the workgroup that shares it; 0 if a subgroup does

  auto operator<=>(const MatrixProduct&) const = default;
};

/// What a shader asks of a device.
struct Needs {
  std::uint32_t spirv_minor_version = 0;
  std::vector<std::uint32_t> capabilities;
  std::vector<std::string> extensions;  ///< SPIR-V extensions, not Vulkan's
  std::vector<Usage> usages;
  std::vector<FloatControl> float_controls;
  std::set<RealAtomic> real_atomics;
  std::set<MatrixProduct> matrix_products;
  Extent workgroup{1, 1, 1};
  std::uint64_t shared_bytes = 0;  ///< Without padding
  /// The most shared memory that Vulkan lets a driver take: padded as in a buffer, in any order.
  std::uint64_t padded_shared_bytes = 0;
  /// What could not be sized, and so is not counted above, such as "a shared array"; or empty.
  std::string_view unsized;
  bool loops = false;
  bool declares_grid_size = false;  ///< gl_NumWorkGroups

  bool uses_subgroups() const;
};

/// Makes one pass over `words`, which must be valid. It takes microseconds, so it suits start-up.
Needs find_needs(std::span<const std::uint32_t> words, std::string_view entry,
                 const Specialisation& specialisation = {});

}  // namespace vkbench::shader
