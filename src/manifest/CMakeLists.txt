find_package(tomlplusplus REQUIRED)

vkbench_library(manifest
  SOURCES
    probe.cpp starter.cpp
    plan/combinations.cpp plan/contents.cpp plan/declare.cpp plan/name_check.cpp plan/plan.cpp
    plan/scope.cpp
    read/manifest.cpp
    verify/answer.cpp verify/reference.cpp verify/strength.cpp verify/unwritten.cpp
  USES analysis core spirv
  PACKAGES tomlplusplus::tomlplusplus)
target_include_directories(vkbench_manifest SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
