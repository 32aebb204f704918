find_package(spirv_cross_c_shared REQUIRED)

vkbench_library(program
  SOURCES
    features.cpp limits.cpp lower.cpp rehearsal.cpp slicing.cpp
  USES core spirv
  PACKAGES spirv-cross-c-shared)  # For spirv.h
