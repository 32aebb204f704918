vkbench_library(stats USES results)
target_include_directories(vkbench_stats SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
