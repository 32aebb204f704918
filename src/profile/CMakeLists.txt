find_package(cereal REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spirv_cross_core REQUIRED)
find_package(spirv_cross_glsl REQUIRED)

add_subdirectory(layer)

# The executable holds the layer, so that it works wherever it is copied.
set(layer_file ${CMAKE_CURRENT_BINARY_DIR}/layer.bin)
add_custom_command(OUTPUT ${layer_file} DEPENDS vkbench_layer
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:vkbench_layer> ${layer_file})
vkbench_library(layer_image SOURCES layer_image.cpp ${layer_file})
set_source_files_properties(layer_image.cpp PROPERTIES OBJECT_DEPENDS ${layer_file})
target_compile_definitions(vkbench_layer_image PRIVATE VKBENCH_LAYER_FILE="${layer_file}")
# A compiler cache would not notice a new layer.
set_target_properties(vkbench_layer_image PROPERTIES UNITY_BUILD OFF CXX_COMPILER_LAUNCHER "")

file(GLOB sources CONFIGURE_DEPENDS *.cpp capture/*.cpp)
list(FILTER sources EXCLUDE REGEX layer_image)
vkbench_library(profile SOURCES ${sources}
  USES layer_image manifest report worker
  PACKAGES cereal::cereal nlohmann_json::nlohmann_json spirv-cross-glsl)
target_include_directories(vkbench_profile SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
