find_path(BOOST_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)
find_path(FP16_INCLUDE_DIR fp16.h REQUIRED)

vkbench_library(core
  SOURCES
    activity.cpp arguments.cpp axes.cpp bench.cpp data.cpp device_text.cpp distributions.cpp files.cpp
    parallel.cpp pooling.cpp reals.cpp saved_run.cpp statistics.cpp units.cpp
  PACKAGES Threads::Threads)
target_include_directories(vkbench_core SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${FP16_INCLUDE_DIR})
