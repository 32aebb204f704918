find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

vkbench_library(report
  SOURCES
    device_list.cpp digest.cpp formats.cpp profile_table.cpp sweep.cpp table.cpp text.cpp
    result_file.cpp result_reader.cpp
    json_exports.cpp junit.cpp markup.cpp text_exports.cpp
    changes.cpp comparison.cpp comparison_formats.cpp ratio.cpp
    chart.cpp page.cpp page_cases.cpp page_figures.cpp page_verdicts.cpp
    curve_table.cpp page_ceilings.cpp
  USES core
  PACKAGES nlohmann_json::nlohmann_json pugixml::pugixml)

file(READ page.css page_style)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.css)
configure_file(page_style.hpp.in report/page_style.hpp)
target_include_directories(vkbench_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
