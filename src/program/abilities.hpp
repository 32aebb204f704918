#pragma once

#include <map>
#include <set>
#include <string>

#include "program/resource.hpp"
#include "shader/needs.hpp"

namespace vkbench::program {

/// What a driver does that no Vulkan query tells of. docs/reference/drivers.md gives the source of
/// each.
struct Quirks {
  bool racing_timestamps = false;     ///< Work may start before the timestamp in front of it
  bool stamps_pass_copies = false;    ///< A timestamp waits for a copy only after a barrier
  bool costly_events = false;         ///< Polling an event is slower than polling a fence
  bool shared_memory_in_ram = false;  ///< A recorded dispatch holds it for every workgroup
  bool silent_on_spills = false;      ///< It reports no spills, so asking would only cost time
  bool spills_matrices = false;       ///< It has registers for only a few cooperative matrices
  bool compiles_on_dispatch = false;  ///< It makes machine code inside the first submission
  std::optional<std::uint32_t> loop_limit{};  ///< It ends a subgroup's loops after so many rounds
  std::string known_faults{};                 ///< This version's bugs, with the remedy
  std::string why_no_counters =
      "this driver lacks VK_KHR_performance_query; use its vendor's profiler";
};

/// What is known of a device, beyond what DeviceInfo tells.
struct Abilities {
  std::map<shader::TexelFormat, TexelUses> image_uses;
  std::map<shader::TexelFormat, TexelUses> texel_buffer_uses;
  std::map<shader::ImageKind, Extent> largest_image;
  std::uint64_t texel_buffer_texels = 0;
  std::uint32_t samplers = 0;  ///< The limit for one shader, like the next two
  std::uint32_t sampled_images = 0;
  std::uint32_t storage_images = 0;
  std::uint64_t storage_buffer_alignment = 1;  ///< For a binding's offset, like the next two
  std::uint64_t uniform_buffer_alignment = 1;
  std::uint64_t texel_buffer_alignment = 1;

  struct SubgroupChoice {
    std::uint32_t least = 0;
    std::uint32_t greatest = 0;
    std::uint32_t most_in_workgroup = 0;
  };
  std::optional<SubgroupChoice> subgroup_choice;  ///< Empty if a pipeline cannot ask for a size

  std::set<shader::MatrixProduct> matrix_products;
  std::set<shader::MatrixProduct> flexible_products;  ///< Any multiples of their sides will do
  /// Extensions that the device has, and that the Vulkan headers of this build predate.
  std::set<std::string, std::less<>> beyond_headers;
  std::string headers_version;

  Quirks quirks;
};

inline const Abilities& abilities_of(const DeviceInfo& device) {
  static const Abilities none;
  return device.abilities ? *device.abilities : none;
}

/// The largest of the device's matrix products that have these types, and that `suits`.
inline std::optional<shader::MatrixProduct> largest_product(
    const DeviceInfo& device, shader::Scalar factor, shader::Scalar sum,
    const std::predicate<shader::MatrixProduct> auto& suits) {
  const auto volume = [](const shader::MatrixProduct& each) { return each.m * each.n * each.k; };
  std::optional<shader::MatrixProduct> largest;
  for (const shader::MatrixProduct& each : abilities_of(device).matrix_products)
    if (each.types == std::array{factor, factor, sum, sum} && suits(each) &&
        (!largest || volume(each) > volume(*largest)))
      largest = each;
  return largest;
}

inline const Quirks& quirks_of(const DeviceInfo& device) { return abilities_of(device).quirks; }

}  // namespace vkbench::program
