#include "tune/journal.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "base/names.hpp"
#include "base/overloaded.hpp"
#include "vkbench/data.hpp"
#include "vkbench/error.hpp"
#include "vkbench/units.hpp"

namespace vkbench::tune {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view first_line = R"({"vkbench_tune":1})";
constexpr std::size_t longest_reason = 2 * KiB;
constexpr std::size_t longest_line = MiB;

std::string dumped(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::uint32_t crc32_of(const std::filesystem::path& path) {
  const Data::Content content = Data::file(path).load();
  const std::span<const Bytef> bytes = view_as<Bytef>(*content);
  return static_cast<std::uint32_t>(crc32_z(0, bytes.data(), bytes.size()));
}

Json json_of(const Trial& trial, const std::string& settings) {
  Json json{{"combination", trial.point}, {"settings", settings}, {"fate", name_of(trial.fate)}};
  if (trial.fate == Fate::timed)
    json["median_ns"] = trial.ns;
  else
    json["reason"] = trial.reason.substr(0, longest_reason);
  if (trial.differs_from) json["differs_from"] = *trial.differs_from;
  return json;
}

std::optional<Entry> trial_in(const Json& json) {
  const auto names = names_of(Fate{});
  const auto fate = std::ranges::find(names, json.at("fate").get<std::string>());
  const auto point = json.at("combination").get<double>();
  if (fate == names.end() || point < 0 || point > UINT32_MAX) return std::nullopt;
  Trial trial{static_cast<Point>(point), static_cast<Fate>(fate - names.begin())};
  if (trial.fate == Fate::timed)
    trial.ns = json.at("median_ns");
  else
    trial.reason = json.value("reason", "");
  if (json.contains("differs_from")) trial.differs_from = json.at("differs_from").get<Point>();
  return trial.ns >= 0 && trial.ns < 1e30 ? std::optional<Entry>(trial) : std::nullopt;
}

}  // namespace

InputFile InputFile::read(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return {proximate(absolute(path), absolute(folder / ".")).string(), crc32_of(path)};
}

bool InputFile::is_unchanged(const std::filesystem::path& folder) const {
  std::error_code absent;
  return is_regular_file(folder / path, absent) && crc32_of(folder / path) == crc32;
}

std::string line_of(const Entry& entry, const std::string& settings) {
  return dumped(std::visit(
      Overloaded{
          [](const Condition& condition) {
            return Json{{"premise", condition.subject}, {"value", condition.value}};
          },
          [](const InputFile& file) { return Json{{"file", file.path}, {"crc32", file.crc32}}; },
          [&](const Trial& trial) { return json_of(trial, settings); },
          [](const Checked& /*checked*/) { return Json{{"checked", true}}; }},
      entry));
}

std::optional<Entry> entry_in(std::string_view line) {
  try {
    const Json json = Json::parse(line);
    if (json.contains("premise")) return Condition{json.at("premise"), json.at("value")};
    if (json.contains("file")) return InputFile{json.at("file"), json.at("crc32")};
    return json.contains("checked") ? Checked{} : trial_in(json);
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

Journal::Journal(std::filesystem::path path, const std::function<void(const Entry&)>& replay)
    : path_(std::move(path)) {
  if (os::is_stream(path_)) refuse("it is not a regular file; name one");
  file_.reset(std::fopen(path_.c_str(), "a+be"));
  if (!file_) refuse(fmt::format("{}; choose another path", std::strerror(errno)));
  if (!os::try_lock(file_.get()))
    refuse("another search is using it; wait for that, or name another file");
  const std::uint64_t whole = read(replay);
  if (whole == 0) add(std::string(first_line));
}

void Journal::refuse(std::string_view cause) const {
  throw UsageError(fmt::format("--resume '{}': {}", path_.string(), cause));
}

std::uint64_t Journal::read(const std::function<void(const Entry&)>& replay) {
  std::uint64_t whole = 0;
  std::vector<char> buffer(longest_line);
  bool lacks_line_end = false;
  for (std::size_t number = 1; std::fgets(buffer.data(), longest_line, file_.get()) != nullptr;
       ++number) {
    const std::string_view line = buffer.data();
    const bool is_last = std::feof(file_.get()) != 0;
    if (number == 1) {
      if (dumped(Json::parse(line, nullptr, false)) != first_line)
        refuse(
            "it is not a file that this vkbench's `tune` wrote; name a new file, or one of those");
    } else if (const std::optional<Entry> entry = entry_in(line)) {
      replay(*entry);
    } else if (is_last) {
      std::filesystem::resize_file(path_, whole);  // A kill cut it short
      break;
    } else if (line.find_first_not_of(" \t\r\n") != line.npos) {
      refuse(fmt::format("line {} is damaged; delete that line, or name a new file", number));
    }
    whole += line.size();
    lacks_line_end = is_last;
  }
  if (lacks_line_end) add("");
  return whole;
}

void Journal::add(const std::string& line) {
  if (std::fseek(file_.get(), 0, SEEK_END) != 0 ||
      std::fputs((line + '\n').c_str(), file_.get()) < 0 || std::fflush(file_.get()) != 0)
    refuse(fmt::format("cannot write to it: {}; free some space, and run this again",
                       std::strerror(errno)));
}

}  // namespace vkbench::tune
