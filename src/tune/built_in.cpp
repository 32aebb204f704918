#include "tune/built_in.hpp"

#include <fmt/format.h>

#include <set>

#include "base/encoding.hpp"
#include "harness/device_choice.hpp"
#include "harness/schedule/case_choice.hpp"
#include "program/build.hpp"
#include "program/limits.hpp"
#include "program/settings.hpp"

namespace vkbench::tune {
namespace {

constexpr const char* default_variant = "default";

struct Survey {
  struct Job {
    std::string label;
    TypedOptions options;
    void serialize(auto& archive) { archive(label, options); }
  };

  std::vector<Job> jobs;
  std::vector<Point> points;
  void serialize(auto& archive) { archive(jobs, points); }
};

std::string shell_word(const std::string& text) {
  constexpr std::string_view marks = "^+,-./_";
  if (std::ranges::all_of(text, [&](unsigned char each) {
        return std::isalnum(each) != 0 || marks.find(static_cast<char>(each)) != marks.npos;
      }))
    return text;
  std::string quoted = "'";
  for (const char each : text) quoted += each == '\'' ? R"('\'')" : std::string(1, each);
  return quoted + '\'';
}

/// Each list starts with a value that stands for the kernel's own choice.
std::vector<program::SettingList> lists_to_search(const BuiltInKernel& kernel) {
  Arguments::Given given = kernel.arguments.all_given();
  for (const Option& option : kernel.probe.options)
    if (option.setting) given.try_emplace(option.name, option.setting->searched);
  std::vector<program::SettingList> lists = program::setting_lists(
      kernel.probe, {kernel.probe.options, std::move(given), kernel.arguments.seed()});
  for (program::SettingList& list : lists) {
    const CaseAxis axis{list.front().axis.name, CaseAxis::Kind::setting, default_variant};
    list.insert(list.begin(), {.option = {}, .typed = {}, .number = 0, .axis = axis});
  }
  return lists;
}

class TunableProbe final : public Tunable {
 public:
  TunableProbe(BuiltInKernel kernel, Survey survey)
      : kernel_(std::move(kernel)), survey_(std::move(survey)) {}

  /// Throws UsageError if no combination fits one of the jobs.
  const Survey& survey_on(const DeviceInfo& device) {
    use_device(device);
    for (Point first = 0; first < cases_.size() * combinations_; first += combinations_) {
      survey_.points.push_back(first);
      std::string obstacle;
      for (Point point = first + 1; point < first + combinations_; ++point) {
        if (values_at(point).size() < lists_.size()) continue;
        try {
          program::require_fit(program::build(case_at(point).prepare, device), device, UINT64_MAX);
          survey_.points.push_back(point);
        } catch (const Unsupported& error) {
          if (obstacle.empty())
            obstacle = fmt::format("{}: {}", name_at(point).variant, error.what());
        }
      }
      if (survey_.points.back() == first)
        throw UsageError(fmt::format("no combination of the settings can run {} on this device; {}",
                                     name_at(first).label, obstacle));
    }
    return survey_;
  }

  std::vector<Axis> axes() const override {
    std::vector<Axis> all{{"job", CaseAxis::Kind::size, {}}};
    for (const Survey::Job& job : survey_.jobs) all.back().values.emplace_back(job.label);
    for (const program::SettingList& list : lists_) {
      all.push_back({list.front().axis.name, CaseAxis::Kind::setting, {}});
      for (const program::SettingValue& each : list) all.back().values.push_back(each.axis.value);
    }
    return all;
  }

  std::vector<Point> points() const override { return survey_.points; }

  Name name_at(Point point) const override {
    std::string variant;
    for (const program::SettingValue& value : values_at(point))
      variant += (variant.empty() ? "" : "+") + value.axis.text;
    return {job_at(point).label, variant.empty() ? default_variant : variant};
  }

  std::vector<std::string> lines_to_paste(Point point) const override {
    std::string command = "vkbench " + kernel_.probe.name;
    const auto add = [&](const std::string& name, const std::string& text, bool is_flag = false) {
      command += fmt::format(" --{}{}", name, is_flag ? "" : ' ' + shell_word(text));
    };
    for (const auto& [name, text] : kernel_.options_to_repeat) add(name, text);
    TypedOptions job = job_at(point).options;
    job.insert(kernel_.arguments.all_given().begin(), kernel_.arguments.all_given().end());
    for (const Option& option : kernel_.probe.options)
      if (!option.setting && job.contains(option.name))
        add(option.name, job.at(option.name), option.kind == Option::Kind::flag);
    for (const program::SettingValue& value : values_at(point)) add(value.option, value.typed);
    return {command};
  }

  bool is_built_in() const override { return true; }

  std::vector<Condition> conditions() const override {
    std::string options;
    for (const auto& [name, text] : kernel_.arguments.all_given())
      options += fmt::format("{}={} ", name, text);
    return {{"the probe", kernel_.probe.name},
            {"an option of the probe", options},
            {"the set of combinations",
             fmt::format("{} of {}", survey_.points.size(), survey_.jobs.size() * combinations_)}};
  }

  void use_device(const DeviceInfo& device) override {
    cases_.clear();
    survey_.jobs.clear();
    std::set<std::string> labels;
    for (Case& listed : kernel_.probe.cases(kernel_.arguments, device)) {
      Case each = harness::name_case(kernel_.probe.name, std::move(listed)).definition;
      if (!each.tunable_job || each.role != CaseRole::kernel || !labels.insert(each.label).second)
        continue;
      survey_.jobs.push_back({each.label, *std::exchange(each.tunable_job, std::nullopt)});
      cases_.push_back(std::move(each));
    }
  }

  Candidate candidate_at(Point point) override {
    return {.work = case_at(point).prepare, .make_case = [this, point] { return case_at(point); }};
  }

  Probe probe_of(const std::string& name, std::span<const Point> chosen) override {
    const auto cases = [this, points = std::vector(chosen.begin(), chosen.end())](
                           const Arguments& /*arguments*/, const DeviceInfo& device) {
      use_device(device);
      std::vector<Case> all;
      all.reserve(points.size());
      for (const Point point : points) all.push_back(case_at(point));
      return all;
    };
    return {.name = name, .summary = {}, .cases = cases};
  }

 private:
  static constexpr std::size_t most_combinations = 1 << 16;

  const Survey::Job& job_at(Point point) const { return survey_.jobs.at(point / combinations_); }

  /// Less those that are left to the kernel.
  std::vector<program::SettingValue> values_at(Point point) const {
    std::vector values = program::combination_at(lists_, point % combinations_);
    std::erase_if(values, [](const program::SettingValue& value) { return value.option.empty(); });
    return values;
  }

  Case case_at(Point point) const {
    Case made = program::with_settings(cases_.at(point / combinations_), values_at(point));
    made.variant = name_at(point).variant;
    return made;
  }

  BuiltInKernel kernel_;
  Survey survey_;
  std::vector<program::SettingList> lists_ = lists_to_search(kernel_);
  Point combinations_ = static_cast<Point>(program::count_combinations(lists_, most_combinations));
  std::vector<Case> cases_;  ///< One for each job, once there is a device
};

}  // namespace

std::string survey(const BuiltInKernel& kernel, const harness::Settings& settings) {
  const std::shared_ptr<vulkan::Instance> vulkan = vulkan::load_vulkan(settings.instance_options());
  const DeviceInfo& device =
      harness::select_device(vulkan->devices(), settings.device, settings.require_gpu);
  return to_bytes(TunableProbe(kernel, {}).survey_on(device));
}

std::unique_ptr<Tunable> tunable_of(BuiltInKernel kernel,
                                    const std::optional<std::string>& surveyed) {
  return std::make_unique<TunableProbe>(std::move(kernel),
                                        surveyed ? from_bytes<Survey>(*surveyed) : Survey{});
}

}  // namespace vkbench::tune
