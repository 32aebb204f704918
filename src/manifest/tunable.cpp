
#include <fmt/format.h>
#include <zlib.h>

#include <set>

#include "data/parallel.hpp"
#include "manifest/plan/declare.hpp"
#include "manifest/probe.hpp"
#include "manifest/suite.hpp"
#include "os/files.hpp"

namespace vkbench::manifest {
namespace {

constexpr std::size_t most_points = 1 << 20;
constexpr std::size_t most_sizes = 64;
constexpr std::size_t modules_kept = 64;
constexpr std::size_t most_things_kept = 64;

Manifest without_repeats(Manifest manifest) {
  manifest.faults.raise();
  for (Settings* settings :
       {&manifest.sizes, &manifest.defines, &manifest.subgroup_size, &manifest.constants}) {
    for (Setting& setting : *settings) {
      std::set<Literal> seen;
      std::erase_if(setting.values,
                    [&](const Literal& value) { return !seen.insert(value).second; });
    }
  }
  return manifest;
}

/// Another program reads these, so nothing else would note them.
void note_scripts(const Manifest& manifest) {
  std::vector<std::string> words = manifest.reference.command;
  std::ranges::copy(manifest.inputs.command, std::back_inserter(words));
  for (const auto* stages : {&manifest.stages, &manifest.reference.stages})
    for (const Stage& stage : *stages)
      std::ranges::copy(stage.source.command, std::back_inserter(words));
  for (const std::string& word : words)
    if (std::error_code absent;
        !word.starts_with('/') && is_regular_file(manifest.folder() / word, absent))
      os::note_input(manifest.folder() / word);
}

bool is_choice(const Sweep::List& list) {
  return list.table != Sweep::Table::sizes && list.setting->listed;
}

class TunableManifest final : public Tunable {
 public:
  TunableManifest(Manifest manifest, Services services, std::string overrides)
      : manifest_(without_repeats(std::move(manifest))),
        services_(std::move(services)),
        overrides_(std::move(overrides)) {
    if (std::ranges::none_of(sweep_.lists(), is_choice))
      manifest_.place.refuse(
          "there is nothing to tune; give a list of values in [defines], [constants] or "
          "`subgroup_size`, such as TILE = [8, 16, 32]");
    std::size_t sizes = 1;
    for (const Setting& size : manifest_.sizes) sizes *= size.values.size();
    if (sizes > most_sizes)
      manifest_.sizes.front().place.refuse(
          fmt::format("there are over {} sizes to tune for; shorten their lists", most_sizes));
    note_scripts(manifest_);
  }

  std::vector<Axis> axes() const override {
    std::vector<Axis> all;
    for (const auto& [table, list] : sweep_.lists()) {
      const auto kind =
          table == Sweep::Table::sizes ? CaseAxis::Kind::size : CaseAxis::Kind::setting;
      all.push_back({list->name, kind, {}});
      for (const Literal& value : list->values) all.back().values.push_back(as_value(value));
    }
    return all;
  }

  std::vector<Point> points() const override {
    constexpr std::uint64_t at_a_time = 4096;
    std::vector<std::uint8_t> is_member(sweep_.count());
    const auto sift = [&](std::uint64_t first, std::uint64_t count) {
      Faults faults;
      for (std::uint64_t point = first; point < first + count; ++point) {
        is_member[point] = sweep_.has(point, faults) ? 1 : 0;
        faults.raise();
      }
    };
    for_each_chunk(is_member.size(), sift, at_a_time);
    std::vector<Point> members;
    for (Point point = 0; point < is_member.size(); ++point)
      if (is_member[point] != 0) members.push_back(point);
    if (members.empty()) throw nothing_meets_where(manifest_);
    return members;
  }

  Name name_at(Point point) const override {
    const Combination combination = at(point);
    return {combination.label, combination.variant};
  }

  /// TOML that gives each list just its value at `point`.
  std::vector<std::string> lines_to_paste(Point point) const override {
    using enum Sweep::Table;
    std::map<Sweep::Table, std::vector<std::string>> by_table;
    std::size_t stride = sweep_.count();
    for (const Sweep::List& list : sweep_.lists()) {
      const std::vector<Literal>& values = list.setting->values;
      stride /= values.size();
      const Literal& value = values[point / stride % values.size()];
      const auto* text = std::get_if<std::string>(&value);
      if (is_choice(list))
        by_table[list.table].push_back(
            fmt::format("{} = {}", toml_key(list.setting->name),
                        text != nullptr ? toml_string(*text) : literal_text(value)));
    }
    std::vector<std::string> lines = by_table[subgroup_size];
    for (const auto& [table, heading] :
         {std::pair{defines, "[defines]"}, {constants, "[constants]"}}) {
      if (by_table.contains(table)) lines.emplace_back(heading);
      std::ranges::move(by_table[table], std::back_inserter(lines));
    }
    return lines;
  }

  std::vector<Condition> conditions() const override {
    const std::string text = os::read_source(manifest_.place.file, UINT64_MAX);
    const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
    return {{"the manifest", fmt::format("{:08x}", crc)}, {"--set", overrides_}};
  }

  std::filesystem::path folder() const override { return manifest_.folder(); }

  void use_device(const DeviceInfo& device) override {
    device_ = device;
    suite_ = std::make_shared<Suite>(manifest_, services_, device, answer_groups_);
  }

  void check(std::span<const Point> sample, const OnPlanning& begin) override {
    std::vector<Combination> combinations;
    for (const Point point : sample) combinations.push_back(at(point));
    const std::vector<Plan> plans = checked_plans(manifest_, services_, combinations, begin);
    if (!plans.empty()) suite_->require_independent_reference(plans);
  }

  Candidate candidate_at(Point point) override {
    const auto plan = std::make_shared<Plan>(plan_at(point));
    if (plan->failure) return {plan->failure->what()};
    const auto make_case = [this, plan] {
      if (suite_->things_kept() > most_things_kept) use_device(device_);
      return suite_->make_case(*plan);
    };
    return {.work = [plan](Bench& bench) { declare(plan->kernel, [](auto&...) {}, bench); },
            .make_case = make_case};
  }

  std::optional<std::uint32_t> answer_group_at(Point point) override {
    return suite_->answer_group_of(plan_at(point));
  }

  Probe probe_of(const std::string& name, std::span<const Point> chosen) override {
    std::vector<Plan> plans;
    for (const Point point : chosen) plans.push_back(plan_at(point));
    return manifest::probe_of(name, {{manifest_, plans, true}}, services_);
  }

 private:
  Combination at(Point point) const {
    Faults none;
    return sweep_.at(point, none).value();
  }

  Plan plan_at(Point point) {
    return make_plan({&manifest_, services_.seed, services_.runner.get(), &modules_,
                      services_.input_scripts.get()},
                     at(point));
  }

  Manifest manifest_;
  Services services_;
  std::string overrides_;
  Sweep sweep_{manifest_, most_points, "shorten its lists"};
  Modules modules_{modules_kept};
  DeviceInfo device_;
  std::shared_ptr<AnswerGroups> answer_groups_ = std::make_shared<AnswerGroups>();
  std::shared_ptr<Suite> suite_;
};

}  // namespace

std::unique_ptr<Tunable> tunable_of(Manifest manifest, Services services, std::string overrides) {
  return std::make_unique<TunableManifest>(std::move(manifest), std::move(services),
                                           std::move(overrides));
}

}  // namespace vkbench::manifest
