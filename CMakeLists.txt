cmake_minimum_required(VERSION 3.22)
project(vkbench VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "Vulkan compute benchmarks that verify every result")

option(VKBENCH_TESTS "Build the tests" OFF)
option(VKBENCH_WERROR "Treat warnings as errors" OFF)
option(VKBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/Settings.cmake)
include(cmake/Shaders.cmake)
include(cmake/Libvpx.cmake)

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)
find_path(FP16_INCLUDE_DIR fp16.h REQUIRED)

add_subdirectory(shaders)
# Ninja keeps to this order. The slowest to compile go first, so that no core is idle at the end.
foreach(folder interpreter manifest report harness probes vulkan profile cli tune analysis shader
               worker stats program os data base results)
  add_subdirectory(src/${folder})
endforeach()

# No timed span, and no loop over a buffer, runs in these. It takes a quarter off their build.
foreach(folder base os results shader analysis worker tune report profile cli)
  target_compile_options(vkbench_${folder} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

add_executable(vkbench src/main.cpp)
target_link_libraries(vkbench PRIVATE vkbench_cli)

include(cmake/Install.cmake)

if(VKBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
