# Code written against release 0.1's public headers. It must build and pass unedited with every
# later release; only main.cpp, which is no part of a probe, may follow the program's layout.
vkbench_shaders(release_shaders invert)
file(CONFIGURE OUTPUT shaders.hpp CONTENT "#include \"release_shaders.hpp\"\n")

add_executable(release_0_1 main.cpp invert.cpp tour.cpp probe_names.cpp result_names.cpp)
target_link_libraries(release_0_1 PRIVATE vkbench_release_shaders vkbench_cli)
target_compile_options(release_0_1 PRIVATE -O0)

add_test(NAME release.headers COMMAND release_0_1)
add_test(NAME release.example COMMAND release_0_1 invert --count 1,1000,2^20 --iters 2 --validate)
add_test(NAME release.tour COMMAND release_0_1 tour --iters 2 --validate)
# A skipped row leaves the exit code at 0, and so would a tour that nobody judged.
set_tests_properties(release.example PROPERTIES FAIL_REGULAR_EXPRESSION skipped)
set_tests_properties(release.tour PROPERTIES
  PASS_REGULAR_EXPRESSION "Every row is as.* 0 validation errors"
  FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")
