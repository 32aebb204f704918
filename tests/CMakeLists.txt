add_subdirectory(client)
add_subdirectory(layer)
add_subdirectory(probe)
add_subdirectory(shims)
add_subdirectory(unit)
add_subdirectory(vp9)

# Debian's pytest, which belongs to the system's Python whatever comes first on the PATH.
find_program(PYTEST NAMES pytest-3 pytest REQUIRED)

# One ctest test for each Python file. They drive the real executable.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  cli/*/test_*.py device/test_*.py)
foreach(suite ${suites})
  string(REGEX REPLACE "/test_(.*)\\.py" "/\\1" name ${suite})
  add_test(NAME ${name} COMMAND ${PYTEST} ${suite} --build ${PROJECT_BINARY_DIR}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 5)  # Markers chose none
endforeach()

add_library(sanitizer_hooks OBJECT sanitizer_hooks.cpp)
target_link_options(sanitizer_hooks INTERFACE
  LINKER:--export-dynamic-symbol=dlclose LINKER:--export-dynamic-symbol=__lsan_default_*)
if(VKBENCH_SANITIZE)
  target_link_libraries(vkbench PRIVATE sanitizer_hooks)
  target_link_libraries(profile_client PRIVATE sanitizer_hooks)
  target_link_libraries(example_probe PRIVATE sanitizer_hooks)
  target_link_libraries(vp9_shaders PRIVATE sanitizer_hooks)
  # These go over every byte of every buffer, which is too slow with no optimisation.
  foreach(folder cpu data harness interpreter probes stats vp9)
    target_compile_options(vkbench_${folder} PRIVATE -Og)
  endforeach()
  # Calling each check, in place of a copy of it, takes a sixth off the build of the rest.
  foreach(folder analysis base cli manifest os profile program report results shader tune vulkan worker)
    target_compile_options(vkbench_${folder} PRIVATE
      $<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
  endforeach()
  # Watching the scope of each vector temporary would make this file take a minute to compile.
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/probes/geometry/cpu/geometry.cpp
    TARGET_DIRECTORY vkbench_cpu APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-address-use-after-scope)
  foreach(tests unit_tests example_probe fault_layer profile_client)  # Their own code is not what is under test
    target_compile_options(${tests} PRIVATE -fno-sanitize=undefined)
  endforeach()
  foreach(folder base data interpreter layer os probes shader vp9)
    target_compile_options(vkbench_${folder} PRIVATE -fsanitize=${pointer_checks})
  endforeach()
endif()
