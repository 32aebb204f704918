find_package(ZLIB REQUIRED)

vkbench_library(harness
  SOURCES
    buffers.cpp harness.cpp limits.cpp rig.cpp slicing.cpp trial.cpp
    execute/device_job.cpp execute/host_job.cpp
    profile/counters.cpp
    system/board.cpp system/device_choice.cpp system/host.cpp
    timing/device_clock.cpp timing/governor.cpp timing/sampler.cpp
    verify/reference_runner.cpp
  USES core gpu shaders
  PACKAGES ZLIB::ZLIB Threads::Threads)
