#include "profile/layer_image.hpp"

asm(".pushsection .rodata\n"
    "vkbench_layer_start: .incbin \"" VKBENCH_LAYER_FILE
    "\"\n"
    "vkbench_layer_end:\n"
    ".popsection");

extern "C" __attribute__((visibility("hidden"))) const char vkbench_layer_start[],
    vkbench_layer_end[];

namespace vkbench::profile {

std::string_view layer_image() { return {vkbench_layer_start, vkbench_layer_end}; }

}  // namespace vkbench::profile
