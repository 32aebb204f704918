vkbench_library(program
  SOURCES
    build.cpp calibration.cpp features.cpp limits.cpp link.cpp slicing.cpp
  USES shader)
