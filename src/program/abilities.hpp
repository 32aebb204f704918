#pragma once

#include <map>
#include <set>
#include <string>

#include "program/quirks.hpp"
#include "program/resource.hpp"
#include "shader/needs.hpp"

namespace vkbench::program {

/// What is known of a device, beyond what DeviceInfo tells.
struct Abilities {
  std::map<shader::TexelFormat, TexelUses> image_uses;
  std::map<shader::TexelFormat, TexelUses> texel_buffer_uses;
  std::map<shader::ImageKind, Extent> largest_image;
  std::uint64_t texel_buffer_texels = 0;
  std::uint32_t samplers = 0;  ///< The limit for one shader, like the next two
  std::uint32_t sampled_images = 0;
  std::uint32_t storage_images = 0;

  struct SubgroupChoice {
    std::uint32_t least = 0;
    std::uint32_t greatest = 0;
    std::uint32_t most_in_workgroup = 0;
  };
  std::optional<SubgroupChoice> subgroup_choice;  ///< Empty if a pipeline cannot ask for a size

  std::set<shader::MatrixProduct> matrix_products;
  /// Extensions that the device has, and that the Vulkan headers of this build predate.
  std::set<std::string, std::less<>> beyond_headers;
  std::string headers_version;

  Quirks quirks;
};

inline const Abilities& abilities_of(const DeviceInfo& device) {
  static const Abilities none;
  return device.abilities ? *device.abilities : none;
}

inline const Quirks& quirks_of(const DeviceInfo& device) { return abilities_of(device).quirks; }

}  // namespace vkbench::program
