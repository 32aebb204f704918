find_package(tomlplusplus REQUIRED)

vkbench_library(kernel
  SOURCES contents.cpp judge.cpp manifest.cpp plan.cpp probe.cpp reference.cpp roll.cpp scope.cpp
          starter.cpp sweep.cpp verdicts.cpp workload.cpp
  USES core spirv
  PACKAGES tomlplusplus::tomlplusplus)
# One translation unit, since these small files spend their time on the same headers.
set_target_properties(vkbench_kernel PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
