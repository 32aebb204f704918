# Only scripts/test-shims uses it, and that installs the headers. Other builds may lack them.
find_path(LIBDRM_INCLUDE_DIR i915_drm.h PATH_SUFFIXES libdrm)
if(LIBDRM_INCLUDE_DIR)
  add_library(fake_i915 MODULE fake_i915.cpp)
  target_include_directories(fake_i915 SYSTEM PRIVATE ${LIBDRM_INCLUDE_DIR})
endif()
