find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

vkbench_library(report USES analysis PACKAGES nlohmann_json::nlohmann_json pugixml::pugixml)

file(READ html/page.css page_style)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS html/page.css)
configure_file(html/page_style.hpp.in report/html/page_style.hpp)
target_include_directories(vkbench_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
