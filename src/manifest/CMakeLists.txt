find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)

vkbench_library(manifest
  USES analysis interpreter tune
  PACKAGES nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ZLIB::ZLIB)
target_include_directories(vkbench_manifest SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
