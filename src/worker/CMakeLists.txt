find_package(cereal REQUIRED)

vkbench_library(worker USES analysis harness vulkan PACKAGES cereal::cereal)
