vkbench_library(analysis USES data stats)
