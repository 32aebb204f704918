find_package(cereal REQUIRED)

vkbench_library(worker USES analysis harness vulkan)
target_link_libraries(vkbench_worker PUBLIC cereal::cereal)
