find_path(SPNG_INCLUDE_DIR spng.h REQUIRED)
find_library(SPNG_LIBRARY spng REQUIRED)

vkbench_library(data USES os PACKAGES Threads::Threads ${SPNG_LIBRARY})
target_include_directories(vkbench_data SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${FP16_INCLUDE_DIR} ${SPNG_INCLUDE_DIR})
