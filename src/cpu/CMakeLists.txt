vkbench_library(cpu
  SOURCES idct.cpp reduce.cpp)
target_compile_options(vkbench_cpu PRIVATE $<$<CONFIG:Release>:-O3>)
