find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

vkbench_library(tune
  SOURCES
    ceilings.cpp finals.cpp journal.cpp ledger.cpp lookahead.cpp records.cpp searcher.cpp space.cpp
    summary.cpp tuner.cpp strategy/forest.cpp strategy/strategy.cpp
  USES analysis core gpu harness manifest worker
  PACKAGES nlohmann_json::nlohmann_json ZLIB::ZLIB Threads::Threads)
