find_package(cereal REQUIRED)

vkbench_library(worker
  SOURCES
    failure.cpp protocol.cpp supervisor.cpp whole_run.cpp worker.cpp
  USES analysis harness vulkan)
target_link_libraries(vkbench_worker PUBLIC cereal::cereal)
