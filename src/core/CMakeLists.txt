find_path(BOOST_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)
find_path(FP16_INCLUDE_DIR fp16.h REQUIRED)
find_path(SPNG_INCLUDE_DIR spng.h REQUIRED)
find_library(SPNG_LIBRARY spng REQUIRED)

vkbench_library(core
  SOURCES
    activity.cpp arguments.cpp axes.cpp bench.cpp closeness.cpp data.cpp device_text.cpp
    distributions.cpp files.cpp git.cpp host_limits.cpp parallel.cpp plain_text.cpp png.cpp
    pooling.cpp process.cpp read_scope.cpp reals.cpp saved_run.cpp spawn.cpp statistics.cpp
    units.cpp
  PACKAGES Threads::Threads ${SPNG_LIBRARY})
target_include_directories(vkbench_core SYSTEM PRIVATE
  ${BOOST_INCLUDE_DIR} ${FP16_INCLUDE_DIR} ${SPNG_INCLUDE_DIR})
