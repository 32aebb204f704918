find_package(cereal REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

vkbench_library(tune
  USES analysis worker
  PACKAGES cereal::cereal nlohmann_json::nlohmann_json ZLIB::ZLIB Threads::Threads)
