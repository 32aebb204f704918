find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

vkbench_library(report
  SOURCES
    comparison_formats.cpp device_summary.cpp formats.cpp history_formats.cpp markup.cpp summary.cpp
    text.cpp
    exports/json.cpp exports/junit.cpp exports/text.cpp
    file/old_files.cpp file/reader.cpp file/writer.cpp
    html/axis.cpp html/cases.cpp html/chart.cpp html/figures.cpp html/page.cpp
    html/parts.cpp html/roofline.cpp html/settings.cpp html/trends.cpp html/verdicts.cpp
    terminal/curve_table.cpp terminal/device_list.cpp terminal/profile_table.cpp
    terminal/result_table.cpp terminal/search_table.cpp terminal/sweep_bars.cpp
    verdicts/ab.cpp verdicts/offload.cpp verdicts/search.cpp verdicts/verdicts.cpp verdicts/vp9.cpp
  USES analysis
  PACKAGES nlohmann_json::nlohmann_json pugixml::pugixml)

file(READ html/page.css page_style)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS html/page.css)
configure_file(html/page_style.hpp.in report/html/page_style.hpp)
target_include_directories(vkbench_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
