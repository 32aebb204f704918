find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)

vkbench_library(manifest
  SOURCES
    checks.cpp probe.cpp sides.cpp suite.cpp tunable.cpp
    files/content_file.cpp files/file_kind.cpp files/npy.cpp
    plan/combinations.cpp plan/contents.cpp plan/declare.cpp plan/directory.cpp plan/expression.cpp
    plan/kernels.cpp plan/members.cpp plan/modules.cpp plan/name_check.cpp plan/plan.cpp
    plan/resource.cpp plan/samplers.cpp plan/scope.cpp plan/wiring.cpp
    read/entries.cpp read/faults.cpp read/manifest.cpp read/overrides.cpp
    starter/guesses.cpp starter/starter.cpp
    verify/answer.cpp verify/answer_groups.cpp verify/command_reference.cpp verify/mismatch.cpp
    verify/reference.cpp verify/shader_reference.cpp verify/strength.cpp
  USES analysis program
  PACKAGES nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ZLIB::ZLIB)
target_include_directories(vkbench_manifest SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
