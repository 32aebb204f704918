#pragma once

#include <map>
#include <string>

#include "harness/execute/held_resource.hpp"

namespace vkbench::harness {

/// An image as PNG files: "input", "expected", "actual" and "difference", as far as it has each.
/// Layers and slices are stacked from top to bottom.
std::map<std::string, std::string> pictures_of(const HeldResource& image);

}  // namespace vkbench::harness
