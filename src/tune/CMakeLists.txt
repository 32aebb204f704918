find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

vkbench_library(tune
  SOURCES
    confirmation.cpp journal.cpp lookahead.cpp records.cpp searcher.cpp space.cpp trial_log.cpp
    tuner.cpp
    strategy/forest.cpp strategy/strategy.cpp
  USES analysis worker
  PACKAGES nlohmann_json::nlohmann_json ZLIB::ZLIB Threads::Threads)
