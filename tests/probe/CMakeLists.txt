# A program with three probes: that of docs/contributing/adding-a-probe.md, one that uses each name
# on that page, and one for cli/tune/test_built_in.py to tune.
vkbench_shaders(example_shaders invert=../../examples/probe/invert)
file(CONFIGURE OUTPUT shaders.hpp CONTENT "#include \"example_shaders.hpp\"\n")

add_executable(example_probe main.cpp tour.cpp shaped.cpp
  ${PROJECT_SOURCE_DIR}/examples/probe/invert.cpp)
target_link_libraries(example_probe PRIVATE vkbench_example_shaders vkbench_cli)
target_compile_options(example_probe PRIVATE -O0)

add_test(NAME probe/example COMMAND example_probe invert --count 1,1000,2^20 --iters 2 --validate)
add_test(NAME probe/tour COMMAND example_probe tour --iters 2 --validate)
# A skipped row leaves the exit code at 0, and so would a tour that nobody checked.
set_tests_properties(probe/example PROPERTIES FAIL_REGULAR_EXPRESSION skipped)
set_tests_properties(probe/tour PROPERTIES
  PASS_REGULAR_EXPRESSION " 0 validation errors.*Every row is as"
  FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")
