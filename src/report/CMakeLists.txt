find_package(nlohmann_json REQUIRED)

vkbench_library(report
  SOURCES device_list.cpp formats.cpp profile_table.cpp result_file.cpp table.cpp text.cpp
  USES core
  PACKAGES nlohmann_json::nlohmann_json)
