find_program(GLSLANG NAMES glslang glslangValidator REQUIRED)
execute_process(COMMAND ${GLSLANG} --version OUTPUT_VARIABLE glslang_version)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" glslang_version "${glslang_version}")
set(VKBENCH_GLSLANG_VERSION "" CACHE STRING "The linked glslang's version, if GLSLANG's is later")
if(VKBENCH_GLSLANG_VERSION)
  set(glslang_version ${VKBENCH_GLSLANG_VERSION})
endif()

# Compiles GLSL and embeds it as the library `target`, whose header <target>.hpp declares one
# vkbench::shaders::NAME for each entry. An entry is NAME, for NAME.comp in the current folder, or
# NAME=FILE:DEFINE[:DEFINE...] for one of several builds of FILE.comp. The entries after
# NEEDS_GLSLANG_<version> are left with no code where glslang is older than that.
function(vkbench_shaders target)
  set(needed_version 0)
  set(out ${CMAKE_CURRENT_BINARY_DIR})
  file(GLOB includes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*.glsl)
  foreach(entry ${ARGN})
    if(entry MATCHES "^NEEDS_GLSLANG_(.+)$")
      set(needed_version ${CMAKE_MATCH_1})
      continue()
    endif()
    string(REGEX MATCH "^([^=]+)=?([^:]*):?(.*)$" _ ${entry})
    set(name ${CMAKE_MATCH_1})
    set(file ${CMAKE_MATCH_2})
    string(REPLACE ":" ";" defines "${CMAKE_MATCH_3}")
    list(TRANSFORM defines PREPEND -D)
    if(NOT file)
      set(file ${name})
    endif()
    string(APPEND declarations "extern const Shader ${name};\n")
    if(glslang_version VERSION_LESS needed_version)
      string(APPEND definitions "const Shader ${name}{\"${name}\", {}};\n")
      continue()
    endif()
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/${file}.comp)
    add_custom_command(OUTPUT ${out}/${name}.inc
      COMMAND ${GLSLANG} --quiet --target-env vulkan1.1 -I${PROJECT_SOURCE_DIR}/shaders ${defines}
              -x -o ${out}/${name}.inc ${source}
      DEPENDS ${source} ${includes} COMMENT "Compiling shader ${name}" VERBATIM)
    list(APPEND compiled ${out}/${name}.inc)
    string(APPEND definitions
      "static const std::uint32_t ${name}_spirv[] = {\n#include \"${name}.inc\"\n};\n"
      "const Shader ${name}{\"${name}\", ${name}_spirv};\n")
  endforeach()
  file(CONFIGURE OUTPUT ${out}/${target}.hpp CONTENT
    "#pragma once\n#include \"vkbench/commands.hpp\"\nnamespace vkbench::shaders {\n${declarations}}\n")
  file(CONFIGURE OUTPUT ${out}/${target}.cpp CONTENT
    "#include \"${target}.hpp\"\nnamespace vkbench::shaders {\n${definitions}}\n")
  add_library(vkbench_${target} STATIC ${out}/${target}.cpp ${compiled})
  target_include_directories(vkbench_${target} PUBLIC ${PROJECT_SOURCE_DIR}/include ${out})
endfunction()
