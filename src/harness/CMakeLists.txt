find_package(ZLIB REQUIRED)

# It sees gpu/gpu.hpp, an interface, and is handed the device: so it does not link to Vulkan.
vkbench_library(harness
  SOURCES
    case_choice.cpp case_run.cpp harness.cpp identity.cpp schedule.cpp screening.cpp turn_order.cpp
    execute/borrowing.cpp execute/device_job.cpp execute/held_resource.cpp execute/host_job.cpp
    execute/job.cpp execute/shared_contents.cpp
    profile/counters.cpp profile/profile.cpp profile/registers.cpp
    system/board.cpp system/device_choice.cpp system/host.cpp system/spread_threads.cpp
    timing/cache_evictor.cpp timing/case_timer.cpp timing/clock_kernels.cpp timing/device_clock.cpp
    timing/governor.cpp timing/sampler.cpp
    verify/device_checker.cpp verify/diagnosis.cpp verify/dump.cpp verify/inspection.cpp
    verify/pictures.cpp verify/reference_runner.cpp verify/start.cpp verify/verifier.cpp
  USES core program shaders
  PACKAGES ZLIB::ZLIB Threads::Threads)
