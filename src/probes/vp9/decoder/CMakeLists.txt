vkbench_library(vp9
  SOURCES
    sampling.cpp
    clip/clip.cpp clip/ivf.cpp
    reference/loop_filter.cpp reference/prediction.cpp reference/transform.cpp
  USES data)
target_compile_options(vkbench_vp9 PRIVATE $<$<CONFIG:Release>:-O3>)  # The hooks are in timed code

file(READ built-in.ivf clip_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," clip_bytes "${clip_bytes}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS built-in.ivf)
configure_file(built_in_clip.hpp.in vp9/built_in_clip.hpp)
target_include_directories(vkbench_vp9 PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

find_library(LIBWEBM webm)
find_path(LIBWEBM_HEADERS webm/webm_parser.h)
# Only a build for high bit depths has this, and the hooks are for its 32-bit coefficients.
vkbench_libvpx_has(vpx_highbd_lpf_vertical_4 LIBVPX_CAN_BE_HOOKED)
if(NOT (LIBVPX_ARCHIVE AND LIBVPX_CAN_BE_HOOKED AND LIBWEBM AND LIBWEBM_HEADERS))
  target_sources(vkbench_vp9 PRIVATE without_libvpx.cpp)
  return()
endif()

target_sources(vkbench_vp9 PRIVATE
  study.cpp clip/webm.cpp
  libvpx/decoder.cpp libvpx/frames.cpp libvpx/loop_filter.cpp libvpx/parts.cpp
  libvpx/prediction.cpp libvpx/transforms.cpp)
target_include_directories(vkbench_vp9 SYSTEM PRIVATE ${LIBWEBM_HEADERS})
target_link_libraries(vkbench_vp9 PRIVATE ${LIBVPX_ARCHIVE} ${LIBWEBM} Threads::Threads)

set(hooked
  vp9_decode_frame vp9_read_mode_info vp9_decode_block_tokens vp9_predict_intra_block
  vp9_iwht4x4_add vp9_idct4x4_add vp9_idct8x8_add vp9_idct16x16_add vp9_idct32x32_add
  vp9_iht4x4_add vp9_iht8x8_add vp9_iht16x16_add
  vp9_loop_filter_worker vp9_build_mask vp9_setup_pre_planes vp9_setup_scale_factors_for_frame)
foreach(filter 4 8 16 4_dual 8_dual 16_dual)
  list(APPEND hooked
    vpx_lpf_horizontal_${filter}_${libvpx_simd} vpx_lpf_vertical_${filter}_${libvpx_simd})
endforeach()
list(TRANSFORM hooked PREPEND LINKER:--wrap=)
target_link_options(vkbench_vp9 INTERFACE ${hooked})
