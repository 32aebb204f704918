vkbench_library(results SOURCES axes.cpp device_text.cpp USES os)
