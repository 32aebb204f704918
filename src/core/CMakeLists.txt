vkbench_library(core
  SOURCES
    arguments.cpp bench.cpp data.cpp files.cpp statistics.cpp units.cpp)
