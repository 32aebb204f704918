# Only the headers: the loader is opened at run time, so that `compare` works without one.
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_raii.hpp HINTS $ENV{VULKAN_SDK}/include REQUIRED)

vkbench_library(vulkan USES program PACKAGES Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(vkbench_vulkan SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
# In every build, because each translation unit that includes vk::raii costs ten seconds.
set_target_properties(vkbench_vulkan PROPERTIES UNITY_BUILD ON)
