find_path(BOOST_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)

vkbench_library(stats USES results)
target_include_directories(vkbench_stats SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
