# glslang's files name these targets without looking for them, in some releases by a bare name.
find_package(SPIRV-Tools-opt REQUIRED)
find_package(glslang CONFIG REQUIRED)
find_path(SPIRV_INCLUDE_DIR spirv/unified1/spirv.h REQUIRED)

vkbench_library(shader
  USES data
  PACKAGES glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits SPIRV-Tools-opt)
target_include_directories(vkbench_shader SYSTEM PUBLIC ${SPIRV_INCLUDE_DIR})
target_compile_definitions(vkbench_shader PRIVATE ENABLE_HLSL)  # glslang's headers ask for it
# That check needs type information, which glslang is built without.
target_compile_options(vkbench_shader PRIVATE $<$<BOOL:${VKBENCH_SANITIZE}>:-fno-sanitize=vptr>)
