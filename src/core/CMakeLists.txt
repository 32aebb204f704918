find_path(BOOST_MATH_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)

vkbench_library(core
  SOURCES
    activity.cpp arguments.cpp axes.cpp bench.cpp data.cpp device_text.cpp distributions.cpp files.cpp
    statistics.cpp units.cpp)
target_include_directories(vkbench_core SYSTEM PRIVATE ${BOOST_MATH_INCLUDE_DIR})
