add_library(vp9_random_work STATIC random_work.cpp)
target_include_directories(vp9_random_work PUBLIC .)
target_link_libraries(vp9_random_work PUBLIC vkbench_vp9)

# cli/probes/test_vp9.py runs it.
add_executable(vp9_shaders main.cpp)
target_link_libraries(vp9_shaders PRIVATE vp9_random_work vkbench_cli)
target_compile_options(vp9_shaders PRIVATE -O0)

if(LIBVPX_ARCHIVE)
  find_package(GTest REQUIRED)
  add_executable(vp9_references references_test.cpp)
  target_link_libraries(vp9_references PRIVATE vp9_random_work ${LIBVPX_ARCHIVE} GTest::gtest_main)
  add_test(NAME vp9_references COMMAND vp9_references --gtest_brief=1)
endif()
