# A Vulkan program that knows nothing of vkbench, for `vkbench profile` to run.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(profile_client ${sources})
target_include_directories(profile_client SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
target_link_libraries(profile_client PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(profile_client PRIVATE -O0)
target_compile_definitions(profile_client PRIVATE SHADERS="${CMAKE_CURRENT_BINARY_DIR}/")
set_target_properties(profile_client PROPERTIES UNITY_BUILD ON)

function(client_shader output source)
  add_custom_command(OUTPUT ${output}.spv DEPENDS ${source} VERBATIM COMMAND
    ${GLSLANG} --quiet --target-env vulkan1.1 ${ARGN} -o ${output}.spv ${CMAKE_CURRENT_SOURCE_DIR}/${source})
  target_sources(profile_client PRIVATE ${output}.spv)
endfunction()

foreach(name aliased append follow sample scale sum total)
  client_shader(${name} ${name}.comp)
endforeach()
client_shader(scale-stripped scale.comp -g0)
client_shader(scale-debug scale.comp -g)
client_shader(triangle-vertex triangle.vert)
client_shader(triangle-fragment triangle.frag)
