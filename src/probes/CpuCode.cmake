# The probes' references and CPU baselines: a library of their own, for its compiler options.
find_package(hwy REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

# Plain code: the references, which are also the `scalar` rows.
set(scalar_sources idct/cpu/scalar.cpp reduce/cpu/scalar.cpp scan/cpu/scalar.cpp sort/cpu/scalar.cpp)
# Highway compiles each of these once for every instruction set, by including it again.
set(vector_sources idct/cpu/vector.cpp matrix/cpu/gemm.cpp matrix/cpu/gemv.cpp
                   reduce/cpu/vector.cpp scan/cpu/vector.cpp)

vkbench_library(cpu
  SOURCES ${scalar_sources} ${vector_sources}
          common/cpu/instruction_set.cpp common/cpu/threads.cpp idct/cpu/libvpx.cpp
          matrix/cpu/factors.cpp matrix/cpu/weights.cpp sort/cpu/vqsort.cpp
  PACKAGES hwy::hwy hwy::hwy_contrib OpenMP::OpenMP_CXX)
target_include_directories(vkbench_cpu SYSTEM PRIVATE ${FP16_INCLUDE_DIR})
# A fused multiply-add would round differently from one instruction set to the next.
target_compile_options(vkbench_cpu PRIVATE -ffp-contract=off $<$<CONFIG:Release>:-O3>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  # Every such CPU has NEON, but Highway 1.0 dispatches to it only beside AES, which a Pi 4 lacks.
  target_compile_definitions(vkbench_cpu PRIVATE HWY_COMPILE_ONLY_STATIC)
endif()
# The kernels need vectors of a fixed size. SSSE3 would only lengthen the build.
target_compile_definitions(vkbench_cpu PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
set_source_files_properties(${scalar_sources} PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
set_source_files_properties(${vector_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# One source for both scalar and vector code, so the compiler must not blur the two.
target_sources(vkbench_cpu PRIVATE geometry/cpu/geometry.cpp)
set_source_files_properties(geometry/cpu/geometry.cpp PROPERTIES
  COMPILE_OPTIONS -fno-tree-vectorize SKIP_UNITY_BUILD_INCLUSION ON)

vkbench_libvpx_has(vpx_idct8x8_64_add LIBVPX_LINKS)
if(LIBVPX_ARCHIVE AND LIBVPX_LINKS)
  target_link_libraries(vkbench_cpu PRIVATE ${LIBVPX_ARCHIVE})
  set_source_files_properties(idct/cpu/libvpx.cpp PROPERTIES COMPILE_DEFINITIONS VKBENCH_LIBVPX)
endif()
