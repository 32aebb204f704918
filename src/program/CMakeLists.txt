vkbench_library(program USES shader)
