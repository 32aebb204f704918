find_package(cereal REQUIRED)
find_package(GTest REQUIRED)
find_package(hwy REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE
  vkbench_analysis vkbench_harness vkbench_manifest vkbench_probes vkbench_profile vkbench_program vkbench_report
  vkbench_tune cereal::cereal fmt::fmt GTest::gtest_main hwy::hwy rapidcheck)
target_include_directories(unit_tests SYSTEM PRIVATE ${FP16_INCLUDE_DIR} ${VULKAN_INCLUDE_DIR})
target_compile_definitions(unit_tests PRIVATE TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
target_compile_options(unit_tests PRIVATE -O0)  # The code under test is optimised; this need not be

add_test(NAME unit COMMAND unit_tests --gtest_brief=1)
set_tests_properties(unit PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
