vkbench_library(interpreter USES program)
# A shader's multiply and add round apart, and in the rounding mode that a run asks for.
target_compile_options(vkbench_interpreter PRIVATE -ffp-contract=off -frounding-math)
