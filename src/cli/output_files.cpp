#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "cli/delivery.hpp"
#include "os/files.hpp"
#include "report/file/reader.hpp"
#include "vkbench/error.hpp"

namespace vkbench::cli {
namespace {

const std::vector<std::string>& endings_of(const std::string& format) {
  static const std::map<std::string, std::vector<std::string>> endings{
      {"html", {".html", ".htm"}}, {"table", {".txt"}}, {"json", {".json"}},
      {"csv", {".csv"}},           {"junit", {".xml"}}, {"markdown", {".md", ".markdown"}},
      {"gbench", {".json"}},       {"gha", {".json"}}};
  return endings.at(format);
}

}  // namespace

ExistingFile existing_file_at(const std::filesystem::path& path) {
  std::error_code absent;
  if (os::is_stream(path) || !is_regular_file(path, absent) || is_empty(path, absent))
    return ExistingFile::nothing;
  try {
    report::read_result_file(path);
    return ExistingFile::result;
  } catch (const UsageError&) {
    return ExistingFile::other;
  }
}

void require_replaceable_by_result(const std::filesystem::path& path) {
  if (existing_file_at(path) == ExistingFile::other)
    throw UsageError(
        fmt::format("--json would replace '{}', which is not a result file; put the result's own "
                    "name straight after --json, or remove that file",
                    path.string()));
}

void require_replaceable_by_report(const std::filesystem::path& path, const std::string& format) {
  const ExistingFile existing = existing_file_at(path);
  // As when a shell expands `-o run*.json`.
  if (existing == ExistingFile::result && format != "json")
    throw UsageError(fmt::format(
        "-o would replace the result file '{}'; put the name of the output straight after -o",
        path.string()));
  const auto has_ending = [&](const std::string& ending) {
    return os::has_extension(path, ending);
  };
  if (existing == ExistingFile::other && std::ranges::none_of(endings_of(format), has_ending))
    throw UsageError(fmt::format(
        "-o would replace '{}' with {}; give the output a name that ends in {}, or remove that "
        "file",
        path.string(), format == "table" ? "a table" : format, endings_of(format).front()));
}

}  // namespace vkbench::cli
