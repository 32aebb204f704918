#include "report/file/reader.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstring>
#include <deque>
#include <filesystem>
#include <fstream>
#include <future>
#include <nlohmann/json.hpp>
#include <set>

#include "base/names.hpp"
#include "report/file/old_files.hpp"
#include "report/file/writer.hpp"
#include "results/fields.hpp"
#include "stats/statistics.hpp"
#include "vkbench/error.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

// Keys are sorted, so their order in the file makes no difference, and look-up stays quick.
using Parsed = nlohmann::json;

constexpr std::string_view save_again = "save one with `vkbench PROBE --json FILE`";
constexpr std::array<std::string_view, 5> required_keys{"device", "results", "name", "status",
                                                        "median_ns"};
constexpr double largest_figure = 1e30;
constexpr std::uint64_t largest_result_file = 256 * MiB;
constexpr int deepest_nesting = 64;

/// Fills a structure from a JSON value. Unknown keys are ignored, and null counts as absent.
class FieldReader {
 public:
  explicit FieldReader(const Parsed& json) : json_(&json) {}

  template <class T>
  void operator()(const char* key, T& member) const {
    const auto found = json_->find(key);
    if (found != json_->end() && !found->is_null())
      FieldReader(*found, this, key).read(member);
    else if (std::ranges::count(required_keys, key) > 0)
      FieldReader(*json_, this, key).require(false, "present");
  }

  template <class T>
  void read(T& member) const {
    if constexpr (std::is_enum_v<T>) {
      const auto names = names_of(member);
      const auto found = std::ranges::find_if(names, [&](auto name) { return *json_ == name; });
      if (found == names.end()) require(false, fmt::format("one of {}", fmt::join(names, ", ")));
      member = static_cast<T>(found - names.begin());
    } else if constexpr (std::is_unsigned_v<T>) {
      member = static_cast<T>(whole_number(std::numeric_limits<T>::max()));
    } else {
      require(json_->is_object(), "an object");
      fields(*this, member);
    }
  }

 private:
  using KeyOrIndex = std::variant<const char*, std::size_t>;

  FieldReader(const Parsed& json, const FieldReader* parent, KeyOrIndex step)
      : json_(&json), parent_(parent), step_(step) {}

  /// The path of this value in the file, as jq would write it.
  std::string place() const {
    if (parent_ == nullptr) return "";
    const auto* index = std::get_if<std::size_t>(&step_);
    return index != nullptr ? fmt::format("{}[{}]", parent_->place(), *index)
                            : fmt::format("{}.{}", parent_->place(), std::get<const char*>(step_));
  }

  void require(bool holds, std::string_view expected) const {
    if (!holds) throw UsageError(fmt::format("{} must be {}; {}", place(), expected, save_again));
  }

  /// jq and JavaScript keep numbers as doubles, so 3.0 is whole, and 2^64 - 1 returns rounded up.
  std::uint64_t whole_number(std::uint64_t most) const {
    const double value = json_->is_number() ? json_->get<double>() : -1;
    require(value >= 0 && value == std::floor(value) && value <= static_cast<double>(most),
            "a whole number in range");
    if (json_->is_number_unsigned()) return json_->get<std::uint64_t>();
    return value == static_cast<double>(most) ? most : static_cast<std::uint64_t>(value);
  }

  void read(bool& member) const {
    require(json_->is_boolean(), "true or false");
    member = json_->get<bool>();
  }
  void read(double& member) const {
    member = json_->is_number() ? json_->get<double>() : -1;
    require(member >= 0 && member <= largest_figure, "a number from 0 to 1e30");
  }
  void read(std::string& member) const {
    require(json_->is_string(), "text");
    member = json_->get<std::string>();
  }
  void read(Value& member) const {
    require(json_->is_primitive() && !json_->is_null(), "a number, text, true or false");
    if (json_->is_boolean()) member = json_->get<bool>();
    if (json_->is_string()) member = json_->get<std::string>();
    if (json_->is_number_float()) member = json_->get<double>();
    if (json_->is_number_integer()) member = json_->get<std::int64_t>();
    if (json_->is_number_unsigned()) member = json_->get<std::uint64_t>();
  }
  void read(Params& params) const {
    require(json_->is_object(), "an object");
    for (const auto& [name, value] : json_->items())
      if (value.is_primitive() && !value.is_null())
        FieldReader(value, this, name.c_str()).read(params.emplace_back(name, false).second);
  }
  void read(Hex32& crc) const {
    std::string digits;
    read(digits);
    const char* const last = digits.data() + digits.size();
    require(digits.size() == 8 &&
                std::from_chars(digits.data(), last, crc.value->emplace(), 16).ptr == last,
            "eight hex digits");
  }
  template <class T>
  void read(std::optional<T>& member) const {
    read(member.emplace(T{}));
  }
  template <class T>
  void read(std::vector<T>& members) const {
    require(json_->is_array(), "a list");
    for (std::size_t index = 0; index < json_->size(); ++index)
      element(index).read(members.emplace_back());
  }
  template <class T, std::size_t Size>
  void read(std::array<T, Size>& members) const {
    require(json_->is_array() && json_->size() == Size, fmt::format("a list of {}", Size));
    for (std::size_t index = 0; index < Size; ++index) element(index).read(members[index]);
  }
  FieldReader element(std::size_t index) const { return {(*json_)[index], this, index}; }

  const Parsed* json_;
  const FieldReader* parent_ = nullptr;
  KeyOrIndex step_;
};

/// Nesting is checked before parsing, which would spend memory on every level.
void require_shallow(std::string_view text) {
  std::int64_t depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\') ++at;
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > deepest_nesting)
      throw UsageError(fmt::format("it nests deeper than the limit of {} levels; {}",
                                   deepest_nesting, save_again));
  }
}

Parsed parse_json(std::string_view text) {
  require_shallow(text);
  try {
    return Parsed::parse(text);
  } catch (const Parsed::parse_error& error) {
    if (error.byte > text.size())
      throw UsageError(fmt::format("it is {}; copy it again, or {}",
                                   text.empty() ? "empty" : "truncated", save_again));
    throw UsageError(fmt::format("it is not JSON in UTF-8, from line {}; {}",
                                 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n'),
                                 save_again));
  } catch (const Parsed::out_of_range&) {
    throw UsageError(fmt::format("it holds a number that is too large; {}", save_again));
  }
}

void require_known_schema(const Parsed& json) {
  const auto schema = json.find("schema");
  if (schema == json.end() || !schema->is_number() || *schema < 1)
    throw UsageError(fmt::format("it is not a vkbench result file; {}", save_again));
  if (*schema > result_schema)
    throw UsageError(
        fmt::format("it has schema {}, and this vkbench reads up to {}; use a newer one",
                    schema->dump(), result_schema));
}

/// Works out what a file may leave out.
void complete(Result& result) {
  const std::size_t first = result.name.find('/');
  const std::size_t last = result.name.rfind('/');
  if (result.probe.empty()) result.probe = result.name.substr(0, first);
  if (result.variant.empty()) result.variant = result.name.substr(last + 1);
  const std::size_t ends = result.probe.size() + result.variant.size() + 2;
  if (result.label.empty() && result.name.size() > ends)
    result.label = result.name.substr(result.probe.size() + 1, result.name.size() - ends);

  if (!result.passed()) {  // No number for a wrong answer, whoever wrote the file
    result.time.reset();
    result.throughput.reset();
    result.roofline.reset();
    result.profile.reset();
  }
  if (!result.time || result.time->summary.count > 0) return;
  Summary& summary = result.time->summary;
  const double median_ns = summary.median_ns;
  if (!result.time->samples_ns.empty()) summary = summarize(result.time->samples_ns);
  summary.median_ns = median_ns;
}

std::string read_text(const std::string& path) {
  const auto require_small = [](std::uint64_t size) {
    if (size > largest_result_file)
      throw UsageError(fmt::format("it is larger than the limit of {}; save fewer cases or --iters",
                                   format_size(largest_result_file)));
  };
  std::error_code not_regular;  // A pipe has no size, and is counted as it comes
  if (const auto size = std::filesystem::file_size(path, not_regular); !not_regular)
    require_small(size);
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, 64 * KiB> chunk{}; file.read(chunk.data(), chunk.size()).gcount() > 0;) {
    require_small(text.size() + file.gcount());
    text.append(chunk.data(), file.gcount());
  }
  if (!file.eof()) throw UsageError(fmt::format("{}; check the path", std::strerror(errno)));
  return text;
}

Run parse_result(std::string_view text) {
  const Parsed json = parse_json(text);
  require_known_schema(json);
  Run run;
  FieldReader(json).read(run);
  std::set<std::string_view> names;
  for (std::size_t index = 0; index < run.results.size(); ++index) {
    Result& result = run.results[index];
    const auto saved = [&](const char* key) {
      return !json.at("results")[index].value(key, Parsed()).is_null();
    };
    complete(result);
    if (!saved("role")) result.role = role_from_name(result);
    if (!saved("axes")) result.axes = axes_from_label(result);
    for (CaseAxis& axis : result.axes)
      if (!axis.job) axis.job = job_from_name(axis);
    if (result.time && !result.time->paired && is_paired_by_name(result))
      result.time->paired = true;
    if (result.check && result.check->tolerance.exact())
      result.check->tolerance = tolerance_from_params(result);
    if (!names.insert(result.name).second)
      throw UsageError(
          fmt::format("two results are named '{}'; keep each run in its own file", result.name));
  }
  for (Verdict& verdict : run.verdicts)
    if (verdict.baseline.empty()) verdict.baseline = baseline_from_values(verdict);
  return run;
}

}  // namespace

SavedRun read_result_file(const std::string& path) {
  try {
    return {path, parse_result(read_text(path))};
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("cannot read '{}': {}", path, error.what()));
  }
}

void read_result_files(std::span<const std::string> paths,
                       const std::function<void(SavedRun)>& take) {
  constexpr std::size_t read_ahead = 4;  // Parsing is most of the work
  std::deque<std::future<SavedRun>> reading;
  for (auto next = paths.begin(); next != paths.end() || !reading.empty(); reading.pop_front()) {
    while (next != paths.end() && reading.size() < read_ahead)
      reading.push_back(std::async(read_result_file, *next++));
    take(reading.front().get());
  }
}

}  // namespace vkbench::report
