include(CpuCode.cmake)
add_subdirectory(vp9/decoder)

vkbench_library(probes
  SOURCES
    imagined_devices.cpp launch.cpp memcpy.cpp
    common/cpu_rows.cpp common/gpu_rows.cpp common/look_back.cpp common/subgroups.cpp
    common/values.cpp
    geometry/heightfield.cpp geometry/instances.cpp geometry/rows.cpp
    idct/cpu_rows.cpp idct/frame.cpp idct/gpu_rows.cpp idct/probe.cpp idct/user_shader.cpp
    matrix/gemm.cpp matrix/gemm_blocking.cpp matrix/gemm_gpu.cpp
    matrix/gemv.cpp matrix/rows.cpp
    memory/images.cpp memory/probe.cpp memory/streams.cpp
    peak/atomics.cpp peak/chains.cpp peak/matrices.cpp peak/probe.cpp
    reduce/probe.cpp
    scan/probe.cpp
    sort/cpu_rows.cpp sort/gpu.cpp sort/probe.cpp
    vp9/edges.cpp vp9/predictions.cpp vp9/probe.cpp vp9/replay.cpp vp9/rows.cpp
    vp9/transforms.cpp vp9/verdicts.cpp
  USES analysis cpu interpreter shaders vp9)
