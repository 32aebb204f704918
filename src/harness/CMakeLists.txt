find_package(ZLIB REQUIRED)

# It sees vulkan/gpu.hpp, an interface, and is handed the device: so it does not link to Vulkan.
vkbench_library(harness USES interpreter shaders stats PACKAGES ZLIB::ZLIB Threads::Threads)
