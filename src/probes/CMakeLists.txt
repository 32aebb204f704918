vkbench_library(probes
  SOURCES
    cpu_rows.cpp

    idct.cpp idct_frame.cpp idct_gpu.cpp

    geometry_rows.cpp heightfield.cpp instances.cpp

    launch.cpp
    memcpy.cpp

    reduce.cpp
  USES core cpu shaders)
