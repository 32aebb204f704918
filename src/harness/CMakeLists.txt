find_package(ZLIB REQUIRED)

vkbench_library(harness
  SOURCES board.cpp buffers.cpp counters.cpp device_job.cpp governor.cpp harness.cpp host.cpp
          host_job.cpp limits.cpp oracle.cpp rig.cpp sampler.cpp selection.cpp slicing.cpp
          timestamps.cpp trial.cpp
  USES core gpu shaders
  PACKAGES ZLIB::ZLIB Threads::Threads)
