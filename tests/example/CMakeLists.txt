# The probe from docs/adding-a-probe.md, as a program with that one command.
set(example ${PROJECT_SOURCE_DIR}/examples/probe)
vkbench_shaders(example_shaders invert=../../examples/probe/invert)
file(CONFIGURE OUTPUT shaders.hpp CONTENT "#include \"example_shaders.hpp\"\n")

add_executable(example_probe main.cpp ${example}/invert.cpp)
target_link_libraries(example_probe PRIVATE vkbench_example_shaders vkbench_cli)
target_compile_options(example_probe PRIVATE -O0)

add_test(NAME example_probe COMMAND example_probe invert --count 1,1000,2^20 --iters 2 --validate)
