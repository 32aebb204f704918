vkbench_library(base SOURCES arguments.cpp plain_text.cpp units.cpp)
