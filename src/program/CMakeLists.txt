vkbench_library(program
  SOURCES
    bench.cpp calibration.cpp features.cpp limits.cpp link.cpp lower.cpp slicing.cpp
    texel_limits.cpp
  USES shader)
