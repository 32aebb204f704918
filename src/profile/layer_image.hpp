#pragma once

#include <string_view>

namespace vkbench::profile {

/// The layer's shared library, as it would be in a file.
std::string_view layer_image();

}  // namespace vkbench::profile
