find_path(BOOST_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)

vkbench_library(stats
  SOURCES
    distributions.cpp paired.cpp pooling.cpp ratio.cpp reading.cpp statistics.cpp steps.cpp
  USES results)
target_include_directories(vkbench_stats SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
