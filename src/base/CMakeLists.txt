vkbench_library(base)
