vkbench_library(program
  SOURCES
    features.cpp limits.cpp link.cpp lower.cpp rehearsal.cpp slicing.cpp texel_limits.cpp
  USES core spirv)
