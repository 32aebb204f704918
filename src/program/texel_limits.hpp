#pragma once

#include "program/resource.hpp"

namespace vkbench::program {

/// Throws Unsupported if the device cannot make an image or a texel buffer of this format and size,
/// or cannot use it in one of the ways that the resource lists.
void require_texels(const Resource& resource, const DeviceInfo& device);

}  // namespace vkbench::program
