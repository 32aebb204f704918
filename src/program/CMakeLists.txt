vkbench_library(program USES results shader)
