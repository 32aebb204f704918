#include "report/formats.hpp"

#include "report/result_file.hpp"
#include "report/table.hpp"

namespace vkbench::report {

std::vector<std::string> format_names() { return {"table", "json"}; }

std::string render(const Run& run, const std::string& format, const Palette& palette) {
  return format == "json" ? result_json(run) : result_table(run, palette);
}

}  // namespace vkbench::report
