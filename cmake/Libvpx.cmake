# libvpx's static library, which is optional. The shared one hides the functions that vkbench calls.
find_library(LIBVPX_ARCHIVE libvpx.a)

# What the names of its SIMD functions end in.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(libvpx_simd neon)
else()
  set(libvpx_simd sse2)
endif()

# Sets `result` if the archive has that function for this processor.
function(vkbench_libvpx_has name result)
  if(LIBVPX_ARCHIVE)
    include(CheckFunctionExists)
    set(CMAKE_REQUIRED_LIBRARIES ${LIBVPX_ARCHIVE})
    check_function_exists(${name}_${libvpx_simd} ${result})
  endif()
endfunction()
