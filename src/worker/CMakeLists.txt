find_package(cereal REQUIRED)

vkbench_library(worker
  SOURCES child.cpp death.cpp messages.cpp supervisor.cpp worker.cpp
  USES harness vulkan
  PACKAGES cereal::cereal)
