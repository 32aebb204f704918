#include "cli/manifest_options.hpp"

#include <fmt/format.h>

#include "cli/run_options.hpp"
#include "cli/terminal.hpp"
#include "harness/verify/reference_runner.hpp"
#include "os/signals.hpp"

namespace vkbench::cli {
namespace {

void require_applied(const manifest::Override& override,
                     std::span<const manifest::Manifest> manifests) {
  if (override.applied) return;
  std::set<std::string> known;
  for (const manifest::Manifest& each : manifests)
    for (const manifest::Settings* settings :
         {&each.sizes, &each.defines, &each.subgroup_size, &each.constants})
      for (const manifest::Setting& setting : *settings) known.insert(setting.name);
  throw UsageError(fmt::format(
      "--set: no manifest has '{}' in its [sizes], [defines] or [constants]; add it there{}",
      override.name,
      known.empty() ? "" : fmt::format(", or choose from {}", fmt::join(known, ", "))));
}

}  // namespace

std::vector<Parameter> manifest_parameters() {
  return {
      {"set", 0, "Give a size, define or constant these values", "NAME=VALUE,...",
       Takes::one_each_time},
      {"allow-commands", 0, "Let a manifest start the programs that it names", "", Takes::nothing},
      {"allow-path", 0, "Let a manifest read files in this folder too", "FOLDER",
       Takes::one_each_time},
      {"unverified", 0, "Time it even though it has no reference", "", Takes::nothing}};
}

std::vector<manifest::Override> read_overrides(const Invocation& invocation) {
  std::vector<manifest::Override> overrides;
  for (const std::string& text : invocation.all("set")) {
    const std::size_t equals = std::min(text.find('='), text.size());
    const std::vector<std::string> values =
        split_at_commas(text.substr(std::min(equals + 1, text.size())));
    if (equals == 0 || std::ranges::count(values, "") > 0)
      throw UsageError(fmt::format("--set: '{}' is not NAME=VALUE or NAME=VALUE,VALUE", text));
    overrides.push_back({text.substr(0, equals), values});
  }
  return overrides;
}

os::ReadScope read_allowed_paths(const Invocation& invocation) {
  os::ReadScope scope;
  for (const std::string& folder : invocation.all("allow-path")) {
    if (std::error_code absent; !std::filesystem::exists(folder, absent))
      throw UsageError(fmt::format("--allow-path: there is no '{}'; check the path", folder));
    scope.allow(folder);
  }
  return scope;
}

std::vector<manifest::Manifest> read_manifests(std::span<const std::string> paths,
                                               const Invocation& invocation,
                                               const std::filesystem::path& checkout) {
  const os::ReadScope allowed = read_allowed_paths(invocation);
  std::vector<manifest::Override> overrides = read_overrides(invocation);
  std::vector<manifest::Manifest> manifests;
  for (const std::string& path : paths) {
    if (shader::is_named_like_a_shader(path))
      throw UsageError(fmt::format(
          "'{0}' is a shader, not a manifest; `vkbench run --init {0}` writes one for it", path));
    manifests.push_back(
        manifest::read_manifest(path, manifest::FileAccess(path, allowed), overrides));
  }
  if (!checkout.empty()) {
    const std::filesystem::path old = os::path_in_checkout(paths.front(), checkout);
    manifests.push_back(manifest::read_manifest(
        old, manifest::FileAccess(paths.front(), allowed).in_checkout(checkout, old), overrides));
  }
  for (const manifest::Override& each : overrides) require_applied(each, manifests);
  return manifests;
}

manifest::Services services_for(const harness::Settings& settings, const Invocation& invocation) {
  const auto references = std::make_shared<harness::ReferenceRunner>(
      [options = settings.instance_options()] { return vulkan::load_vulkan(options); },
      settings.timeout);
  manifest::Services services{
      .seed = settings.seed,
      .find_device = std::bind_front(&harness::ReferenceRunner::find_device, references),
      .run_once = std::bind_front(&harness::ReferenceRunner::run_once, references),
      .allows_unverified = invocation.has("unverified")};
  if (invocation.has("allow-commands"))
    services.runner = std::make_shared<os::ProgramRunner>(
        os::ProgramRunner{settings.timeout, &os::interruption()});
  return services;
}

}  // namespace vkbench::cli
