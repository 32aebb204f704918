vkbench_library(os USES base)
