# The layer must know every command that a command buffer can hold, to record a copy of one.
file(STRINGS ${VULKAN_INCLUDE_DIR}/vulkan/vulkan_core.h commands REGEX "^typedef void .*PFN_vkCmd")
list(TRANSFORM commands REPLACE "^.*PFN_(vkCmd[A-Za-z0-9]+).*$" "VKBENCH_FUNCTION(\\1)")
list(JOIN commands "\n" commands)
file(CONFIGURE OUTPUT vulkan_commands.inc CONTENT "${commands}\n")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(vkbench_layer MODULE ${sources}
  ${PROJECT_SOURCE_DIR}/src/os/channel.cpp ${PROJECT_SOURCE_DIR}/src/os/environment.cpp)
target_include_directories(vkbench_layer PRIVATE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(vkbench_layer SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
target_link_libraries(vkbench_layer PRIVATE cereal::cereal Threads::Threads)
target_compile_options(vkbench_layer PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(vkbench_layer PROPERTIES
  CXX_VISIBILITY_PRESET hidden SKIP_BUILD_RPATH ON LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# It loads into other people's programs, so it shares no symbol and no C++ runtime with them. It
# stays loaded, because its state outlives an instance.
target_link_options(vkbench_layer PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
if(NOT VKBENCH_SANITIZE)
  target_link_options(vkbench_layer PRIVATE
    -static-libstdc++ -static-libgcc LINKER:--gc-sections $<$<CONFIG:Release>:-s>)
endif()
