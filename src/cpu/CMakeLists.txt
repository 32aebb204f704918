find_package(hwy REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

# Plain code: the references, which are also the `scalar` rows.
set(scalar_sources idct.cpp reduce.cpp)
# Highway compiles each of these once for every instruction set, by including it again.
set(vector_sources)

vkbench_library(cpu
  SOURCES ${scalar_sources} ${vector_sources} instruction_set.cpp threads.cpp
  PACKAGES hwy::hwy OpenMP::OpenMP_CXX)
# A fused multiply-add would round differently from one instruction set to the next.
target_compile_options(vkbench_cpu PRIVATE -ffp-contract=off $<$<CONFIG:Release>:-O3>)
# No test machine has these, and each would lengthen the build.
target_compile_definitions(vkbench_cpu PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
set_source_files_properties(${scalar_sources} PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
set_source_files_properties(${vector_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# One source for both scalar and vector code, so the compiler must not blur the two.
target_sources(vkbench_cpu PRIVATE geometry.cpp)
set_source_files_properties(geometry.cpp PROPERTIES
  COMPILE_OPTIONS -fno-tree-vectorize SKIP_UNITY_BUILD_INCLUSION ON)
