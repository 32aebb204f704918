# glslang's files name these targets without looking for them, in some releases by a bare name.
find_package(SPIRV-Tools-opt REQUIRED)
find_package(glslang CONFIG REQUIRED)
find_package(spirv_cross_c_shared REQUIRED)

vkbench_library(spirv
  SOURCES
    constants.cpp glsl.cpp interface.cpp module.cpp needs.cpp scalar.cpp
  USES core
  PACKAGES glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits
           SPIRV-Tools-opt spirv-cross-c-shared)
target_include_directories(vkbench_spirv SYSTEM PRIVATE ${FP16_INCLUDE_DIR})
# That check needs type information, which glslang is built without.
target_compile_options(vkbench_spirv PRIVATE $<$<BOOL:${VKBENCH_SANITIZE}>:-fno-sanitize=vptr>)
