vkbench_library(probes
  SOURCES
    cpu_rows.cpp offload.cpp

    idct.cpp idct_cpu.cpp idct_frame.cpp idct_gpu.cpp idct_user.cpp idct_verdicts.cpp

    geometry_rows.cpp heightfield.cpp instances.cpp

    launch.cpp
    memcpy.cpp

    memory.cpp memory_streams.cpp peak.cpp roofline.cpp

    reduce.cpp reduce_cpu.cpp
  USES core cpu shaders spirv)
