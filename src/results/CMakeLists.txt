vkbench_library(results USES os)
