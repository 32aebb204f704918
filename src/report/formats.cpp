#include "report/formats.hpp"

#include <array>

#include "report/answers/answer.hpp"
#include "report/exports/exports.hpp"
#include "report/file/writer.hpp"
#include "report/terminal/result_table.hpp"

namespace vkbench::report {
namespace {

using Exporter = std::string (*)(const Run&);

constexpr std::array<std::pair<std::string_view, Exporter>, 6> exporters{
    {{"json", [](const Run& run) { return result_json(run); }},
     {"csv", result_csv},
     {"markdown", [](const Run& run) { return result_markdown(prepared_for_reading(run)); }},
     {"junit", result_junit},
     {"gbench", result_gbench},
     {"gha", result_gha}}};

}  // namespace

std::vector<std::string> format_names() {
  std::vector<std::string> names{"table"};
  for (const auto& [name, exporter] : exporters) names.emplace_back(name);
  return names;
}

std::string render(const Run& run, const std::string& format, const Palette& palette,
                   Detail detail) {
  for (const auto& [name, exporter] : exporters)
    if (name == format) return valid_utf8(exporter(run));
  return result_table(prepared_for_reading(run), palette, detail);
}

}  // namespace vkbench::report
