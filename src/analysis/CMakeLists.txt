vkbench_library(analysis
  SOURCES
    baseline.cpp changes.cpp comparison.cpp memory_curve.cpp offload.cpp ranking.cpp ratio.cpp
    roofline.cpp sweeps.cpp
  USES core)
