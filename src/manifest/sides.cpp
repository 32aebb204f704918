#include "manifest/sides.hpp"

#include <fmt/format.h>

#include "base/group_by.hpp"
#include "manifest/probe.hpp"
#include "results/axes.hpp"

namespace vkbench::manifest {
namespace {

/// The manifest's only shader, or else the one that has the file name of either side's.
std::filesystem::path shader_to_replace(const Manifest& manifest,
                                        const std::filesystem::path& old_shader,
                                        const std::filesystem::path& new_shader) {
  std::set<std::filesystem::path> shaders;
  for (const Stage& stage : manifest.stages) shaders.insert(stage.shader);
  if (shaders.size() > 1)
    std::erase_if(shaders, [&](const std::filesystem::path& shader) {
      return shader.filename() != old_shader.filename() &&
             shader.filename() != new_shader.filename();
    });
  if (shaders.size() != 1)
    manifest.place.refuse(
        "it has several shaders, and nothing tells which one is to be replaced; give one of yours "
        "that one's file name, or write a manifest for each side");
  return *shaders.begin();
}

std::vector<ResourceEntry*> random_ones_unknown_to(const Manifest& other, Manifest& manifest) {
  std::vector<ResourceEntry*> entries;
  for (ResourceEntry& entry : manifest.resources)
    if (entry.is_random() &&
        std::ranges::count(other.resources, entry.name, &ResourceEntry::name) == 0)
      entries.push_back(&entry);
  return entries;
}

/// True unless an axis of that kind has the same name in both, and another value.
bool agree_on(CaseAxis::Kind kind, const Plan& one, const Plan& other) {
  return std::ranges::none_of(one.axes, [&](const CaseAxis& axis) {
    const auto same = std::ranges::find(other.axes, axis.name, &CaseAxis::name);
    return axis.kind == kind && same != other.axes.end() && same->kind == kind &&
           same->value != axis.value;
  });
}

/// A side that has just one combination for a size meets each of the other side's.
bool are_a_pair(const Plan& before, const Plan& after, std::span<const PlannedManifest> sides) {
  const auto is_alone = [](const Plan& plan, const PlannedManifest& side) {
    return std::ranges::count(side.plans, plan.label, &Plan::label) == 1;
  };
  return agree_on(CaseAxis::Kind::size, before, after) &&
         (is_alone(before, sides[0]) || is_alone(after, sides[1]) ||
          agree_on(CaseAxis::Kind::setting, before, after));
}

using Pair = std::array<const Plan*, 2>;

std::vector<Pair> find_pairs(std::span<const PlannedManifest> sides) {
  constexpr std::size_t most_pairs = 256;
  std::vector<Pair> pairs;
  for (const Plan& before : sides[0].plans)
    for (const Plan& after : sides[1].plans)
      if (are_a_pair(before, after, sides)) pairs.push_back({&before, &after});
  for (const std::size_t side : {0, 1})
    for (const Plan& plan : sides[side].plans)
      if (std::ranges::count(pairs, &plan, [side](const Pair& pair) { return pair[side]; }) == 0)
        sides[side].manifest.place.refuse(fmt::format(
            "{}/{} has no counterpart in '{}'; give both the same sizes and lists, as --set does",
            plan.label, plan.variant, sides[1 - side].manifest.place.file));
  if (pairs.size() > most_pairs)
    throw UsageError(
        fmt::format("the two sweeps make over {} pairs; narrow them with --set", most_pairs));
  return pairs;
}

/// The new side's label and settings, and whatever else tells the pair from the others.
std::string label_of(const Pair& pair) {
  const auto [before, after] = pair;
  std::string label = after->label;
  for (const CaseAxis& axis : before->axes)
    if (axis.kind == CaseAxis::Kind::size &&
        std::ranges::count(after->axes, axis.name, &CaseAxis::name) == 0)
      label += '/' + axis.text;
  const auto has_settings = [](const Plan* plan) {
    return find_axis(plan->axes, CaseAxis::Kind::setting) != nullptr;
  };
  if (has_settings(before) && before->variant != after->variant) label += '/' + before->variant;
  return has_settings(after) ? label + '/' + after->variant : label;
}

void use_old_as_reference(Sides& sides) {
  sides.before_is_reference = true;
  sides.before.reference.stages = sides.after.reference.stages = sides.before.stages;
}

/// Two manifests may fill the same buffer from different files.
bool run_the_same(const Pair& pair) {
  const auto start_alike = [](const PlannedResource& one, const PlannedResource& other) {
    return !one.content_params.has_file || *one.content->load() == *other.content->load();
  };
  const auto [before, after] = pair;
  return !before->failure && !after->failure && before->kernel.same_work(after->kernel) &&
         std::ranges::equal(before->kernel.resources, after->kernel.resources, start_alike);
}

/// Catches `git show HEAD:kernel.comp > old.comp` when the edit was in an included file.
void require_a_visible_change(std::span<const Plan> plans, const std::string& shared_files) {
  if (shared_files.empty() || std::ranges::count(plans, "", &Plan::same_as) > 0) return;
  throw UsageError(fmt::format(
      "both sides are the same shader, and both include today's {}, so a change there cannot show. "
      "To compare with a commit, includes and all, use `vkbench ab --git HEAD FILE.toml`",
      shared_files));
}

}  // namespace

Sides sides_of(Manifest before, Manifest after) {
  const std::vector<ResourceEntry*> removed = random_ones_unknown_to(after, before);
  const std::vector<ResourceEntry*> added = random_ones_unknown_to(before, after);
  for (std::size_t index = 0; index < std::min(removed.size(), added.size()); ++index)
    added[index]->drawn_as = removed[index]->name;
  return {std::move(before), std::move(after)};
}

Sides sides_of_revisions(Manifest before, Manifest after) {
  Sides sides = sides_of(std::move(before), std::move(after));
  sides.from_git = true;
  if (!sides.before.has_reference() && !sides.after.has_reference()) use_old_as_reference(sides);
  return sides;
}

Sides sides_of(const Manifest& manifest, const std::filesystem::path& old_shader,
               const std::filesystem::path& new_shader) {
  const std::filesystem::path replaced = shader_to_replace(manifest, old_shader, new_shader);
  const auto with = [&](const std::filesystem::path& shader) {
    Manifest side = manifest;
    if (shader.empty()) return side;
    side.has_replaced_shader = true;
    for (Stage& stage : side.stages) {
      if (stage.shader != replaced) continue;
      stage.shader = shader;
      // A copy that is kept elsewhere still finds what the original includes.
      std::vector<std::filesystem::path>& folders = stage.source.include_folders;
      folders.insert(folders.begin(), absolute(replaced).parent_path());
      stage.source.scope->allow(shader);  // The user named it
      stage.source.scope->allow_around(shader);
    }
    return side;
  };
  Sides sides{with(old_shader), with(new_shader)};
  if (!manifest.has_reference()) use_old_as_reference(sides);
  return sides;
}

SidesProbe sides_probe(const Sides& sides, const Services& services) {
  const std::vector<PlannedManifest> swept =
      plan_manifests(std::array{sides.before, sides.after}, services);
  std::vector<PlannedManifest> paired{{sides.before, {}, true},
                                      {sides.after, {}, sides.before_is_reference}};
  const std::vector<Pair> pairs = find_pairs(swept);
  std::string shared_files;
  for (const Pair& pair : pairs) {
    for (const std::size_t side : {0, 1}) {
      Plan& plan = paired[side].plans.emplace_back(*pair[side]);
      plan.label = label_of(pair);
      plan.variant = side == 0 ? "old" : "new";
    }
    Plan& after = paired[1].plans.back();
    if (run_the_same(pair)) after.same_as = paired[0].plans.back().variant;
    if (const std::string files = shared_includes(pair[0]->kernel, after.kernel); !files.empty()) {
      after.note = fmt::format("old includes the same {}", files);
      shared_files = files;
    }
  }
  if (!sides.from_git) require_a_visible_change(paired[1].plans, shared_files);
  Probe probe = probe_of(sides_probe_name, std::move(paired), services);
  probe.cases = [by_side = std::move(probe.cases)](const Arguments& arguments,
                                                   const DeviceInfo& device) {
    std::vector<Case> cases;
    for (std::vector<Case>& pair : group_by(by_side(arguments, device), &Case::label))
      std::ranges::move(pair, std::back_inserter(cases));
    return cases;
  };
  return {std::move(probe), pairs.size()};
}

}  // namespace vkbench::manifest
