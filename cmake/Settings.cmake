if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# -O3 would only lengthen the build: the CPU baselines, where speed counts, ask for it.
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)  # A static library need not wait for those that it uses
# Each target as one translation unit: most of a small file's time goes on library headers.
option(CMAKE_UNITY_BUILD "Halves a whole build; turn it off for quicker rebuilds" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  add_compile_options(-Wno-psabi)  # Notes on how GCC 9 passed arguments
endif()
if(VKBENCH_WERROR)
  add_compile_options(-Werror)
endif()
if(VKBENCH_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # These would nearly double the build. tests/ turns them on where code works on raw bytes, and
  # elsewhere AddressSanitizer still catches a bad pointer when it is used.
  set(pointer_checks null,alignment,pointer-overflow,object-size)
  add_compile_options(-fno-sanitize=${pointer_checks})
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# One folder of src/ as the library vkbench_<name>. USES are other folders; PACKAGES stay private.
# With no SOURCES, it takes every .cpp file under the folder.
function(vkbench_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;PACKAGES")
  if(NOT arg_SOURCES)
    file(GLOB_RECURSE arg_SOURCES CONFIGURE_DEPENDS *.cpp)
  endif()
  list(TRANSFORM arg_USES PREPEND vkbench_)
  add_library(vkbench_${name} STATIC ${arg_SOURCES})
  target_include_directories(vkbench_${name} PUBLIC
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(vkbench_${name} PUBLIC ${arg_USES} PRIVATE fmt::fmt ${arg_PACKAGES})
endfunction()
