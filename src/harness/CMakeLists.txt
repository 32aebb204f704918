find_package(ZLIB REQUIRED)

# It sees vulkan/gpu.hpp, an interface, and is handed the device: so it does not link to Vulkan.
vkbench_library(harness
  SOURCES
    case_run.cpp device_choice.cpp harness.cpp identity.cpp
    execute/buffer_pool.cpp execute/device_job.cpp execute/held_resource.cpp execute/host_job.cpp
    execute/job.cpp execute/shared_contents.cpp
    profile/counters.cpp profile/shader_stats.cpp
    schedule/case_choice.cpp schedule/schedule.cpp schedule/screening.cpp schedule/turn_order.cpp
    timing/cache_evictor.cpp timing/case_timer.cpp timing/clock_kernels.cpp timing/device_clock.cpp
    timing/governor.cpp timing/sampler.cpp
    verify/device_checker.cpp verify/diagnosis.cpp verify/dump.cpp verify/inspection.cpp
    verify/reference_runner.cpp verify/start.cpp verify/verifier.cpp
  USES program shaders stats
  PACKAGES ZLIB::ZLIB Threads::Threads)
