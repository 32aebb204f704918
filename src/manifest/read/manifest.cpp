#include "manifest/read/manifest.hpp"

#include <array>
#include <cmath>
#include <sstream>

#include "core/arithmetic.hpp"
#include "core/files.hpp"
#include "manifest/read/section.hpp"
#include "vkbench/error.hpp"
#include "vkbench/units.hpp"

namespace vkbench::manifest {
namespace {

namespace fs = std::filesystem;
using Lists = Section::Lists;

constexpr std::uint64_t largest_manifest_bytes = 64 * KiB;

std::vector<std::string_view> stage_keys_and(std::vector<std::string_view> others) {
  others.insert(others.end(), {"shader", "entry", "groups", "invocations", "defines", "constants",
                               "push", "bind"});
  return others;
}

fs::path beside_manifest(const Section& section, const std::string& path) {
  return fs::path(section.place().file).parent_path() / path;
}

std::optional<Data> read_data(const Section& section, std::string_view key) {
  const std::optional<std::string> path = section.text(key);
  if (!path) return std::nullopt;
  try {
    return Data::file(beside_manifest(section, *path));
  } catch (const UsageError& error) {
    section.place_of(key).refuse(error.what());
  }
}

void require_version(const Section& top) {
  if (!top.has("version"))
    top.place().refuse(fmt::format(
        "there is no version; start the file with `version = {}`, or have `vkbench run --init "
        "SHADER` write one",
        manifest_version));
  const std::int64_t version = top.value<std::int64_t>("version", "a whole number").value_or(0);
  if (version < 1 || version > manifest_version)
    top.place_of("version").refuse(
        fmt::format("this vkbench reads version {}, not {}; correct it, or update vkbench",
                    manifest_version, version));
}

/// `stage`, with what `section` says of the shader and its grid.
Stage with_launch(Stage stage, const Section& section) {
  stage.place = section.place();
  if (const auto shader = section.text("shader")) {
    stage.shader = beside_manifest(section, *shader);
    stage.place = section.place_of("shader");
  }
  stage.entry = section.text("entry").value_or(stage.entry);
  if (auto grid = section.setting(section.one_of({"groups", "invocations"}), Lists::allowed)) {
    if (grid->values.size() > 3)
      grid->place.refuse(fmt::format("'{}' takes at most three values: x, y and z", grid->name));
    stage.grid = std::move(grid);
  }
  std::ranges::copy(section.settings("bind", Lists::refused),
                    std::inserter(stage.bind, stage.bind.begin()));
  return stage;
}

Stage with_settings(Stage stage, const Section& section) {
  const auto put_first = [&](Settings& settings, const char* key, Lists lists) {
    std::ranges::move(section.settings(key, lists), std::inserter(settings, settings.begin()));
  };
  put_first(stage.defines, "defines", Lists::refused);
  put_first(stage.constants, "constants", Lists::refused);
  put_first(stage.push, "push", Lists::allowed);
  return stage;
}

/// The section's dispatches, each starting from `common`; or `common` alone.
std::vector<Stage> read_stages(const Section& section, const Stage& common,
                               std::string_view sizeless_advice) {
  std::vector<Stage> stages;
  for (const Section& dispatch : section.sections("dispatch")) {
    dispatch.allow(stage_keys_and({"name"}));
    stages.push_back(with_settings(with_launch(common, dispatch), dispatch));
    stages.back().name = dispatch.text("name").value_or(fmt::format("dispatch {}", stages.size()));
  }
  if (stages.empty()) stages.push_back(common);
  for (const Stage& stage : stages) {
    if (stage.shader.empty()) stage.place.refuse("no shader is named; add shader = \"FILE.comp\"");
    if (!stage.grid)
      stage.place.refuse(fmt::format("this dispatch has no size; add `invocations` or `groups`{}",
                                     section.has("dispatch") ? " to it" : sizeless_advice));
  }
  return stages;
}

std::optional<Workload::Role> read_role(const Section& buffer) {
  const std::optional<std::string> role = buffer.text("role");
  if (!role) return std::nullopt;
  if (role == "input") return Workload::Role::input;
  if (role == "output") return Workload::Role::output;
  if (role == "scratch") return Workload::Role::scratch;
  buffer.place_of("role").refuse(fmt::format("'{}' is not input, output or scratch", *role));
}

BufferEntry read_buffer(const Section& buffer) {
  buffer.allow(
      {"count", "size", "type", "role", "file", "fill", "random", "whole", "values", "expected"});
  BufferEntry entry{.name = buffer.name(),
                    .place = buffer.place(),
                    .role = read_role(buffer),
                    .extent = buffer.setting(buffer.one_of({"count", "size"})),
                    .whole = buffer.value<bool>("whole", "true or false").value_or(false),
                    .file = read_data(buffer, "file"),
                    .values = buffer.settings("values", Lists::allowed),
                    .expected = read_data(buffer, "expected")};
  if (const std::optional<std::string> type = buffer.text("type")) {
    entry.type = spirv::Scalar::named(*type);
    if (!entry.type)
      buffer.place_of("type").refuse(fmt::format(
          "'{}' is not a type; use f16, f32, f64, or i or u with 8, 16, 32 or 64", *type));
  }
  const std::string_view source = buffer.one_of({"file", "fill", "random"});
  if (source == "fill") entry.source = buffer.setting(source);
  if (source == "random") {
    entry.source = buffer.setting(source, Lists::allowed);
    if (entry.source->values.size() != 2)
      entry.source->place.refuse("'random' takes the least and the greatest value, as in [-1, 1]");
  } else if (buffer.has("whole")) {
    buffer.place_of("whole").refuse("'whole' goes with 'random'; remove it");
  }
  if (entry.expected && entry.role.value_or(Workload::Role::output) != Workload::Role::output)
    buffer.place_of("expected").refuse("only an output takes 'expected'; remove it or the role");
  return entry;
}

Tolerance read_tolerance(const Section& section) {
  const Tolerance tolerance{section.value<std::uint64_t>("ulp", "a whole number, 0 or more"),
                            section.value<double>("absolute", "a number")};
  if (const double bound = tolerance.absolute.value_or(0); !std::isfinite(bound) || bound < 0)
    section.place_of("absolute").refuse("'absolute' must be finite, and 0 or more");
  return tolerance;
}

Reference read_reference(const Section& section, const std::vector<Stage>& kernel) {
  section.allow(stage_keys_and({"device", "ulp", "absolute", "dispatch"}));
  Reference reference{.place = section.place(), .tolerance = read_tolerance(section)};
  if (const std::optional<Setting> device = section.setting("device")) {
    const auto* index = std::get_if<std::int64_t>(&device->values.front());
    reference.device =
        index != nullptr ? std::to_string(*index) : section.text("device").value_or("");
  }
  if (section.has("shader") || section.has("dispatch")) {
    Stage common{.place = section.place()};
    if (kernel.size() == 1) common.grid = kernel.front().grid;
    reference.stages = read_stages(section, with_settings(with_launch(common, section), section),
                                   " under [reference]. The kernel has several dispatches, so "
                                   "there is no one size to take from it");
    return reference;
  }
  for (const std::string_view key : stage_keys_and({}))
    if (section.has(key))
      section.place_of(key).refuse(
          fmt::format("'{}' describes a reference shader; add shader = \"FILE.comp\"", key));
  if (!reference.device.empty()) reference.stages = kernel;
  return reference;
}

Amounts read_amounts(const Section& section) {
  section.allow({"items", "item", "bytes", "operations", "arithmetic"});
  Amounts amounts{section.setting("items"), section.setting("bytes"),
                  section.setting("operations")};
  amounts.item = section.text("item").value_or(amounts.item);
  amounts.arithmetic = section.text("arithmetic").value_or(amounts.arithmetic);
  constexpr auto kinds = names_of(Arithmetic{});
  if (std::ranges::count(kinds, amounts.arithmetic) == 0)
    section.place_of("arithmetic")
        .refuse(fmt::format("'{}' is not one of {}", amounts.arithmetic, fmt::join(kinds, ", ")));
  return amounts;
}

Manifest read_top_level(const Section& top) {
  require_version(top);
  top.allow(stage_keys_and(
      {"version", "name", "include", "sizes", "buffers", "dispatch", "throughput", "reference"}));
  Manifest manifest{.place = top.place(),
                    .name = top.text("name").value_or(fs::path(top.place().file).stem().string()),
                    .sizes = top.settings("sizes", Lists::allowed),
                    .defines = top.settings("defines", Lists::allowed),
                    .constants = top.settings("constants", Lists::allowed),
                    .push = top.settings("push", Lists::allowed)};
  if (const std::optional<Setting> include = top.setting("include", Lists::allowed)) {
    for (const Literal& folder : include->values) {
      if (!std::holds_alternative<std::string>(folder))
        include->place.refuse("'include' takes folders, in quotes");
      manifest.include.push_back(beside_manifest(top, std::get<std::string>(folder)));
    }
  }
  if (const std::optional<Section> buffers = top.section("buffers"))
    for (const std::string& name : buffers->keys())
      manifest.buffers.push_back(read_buffer(*buffers->section(name)));
  if (const auto throughput = top.section("throughput"))
    manifest.throughput = read_amounts(*throughput);
  manifest.stages =
      read_stages(top, with_launch({.place = top.place()}, top), ", above the first [table]");
  manifest.reference.place = top.place();
  if (const auto reference = top.section("reference"))
    manifest.reference = read_reference(*reference, manifest.stages);
  return manifest;
}

}  // namespace

void Place::refuse(std::string_view message) const {
  throw UsageError(fmt::format("{}:{}: {}", file, line, message));
}

bool Manifest::has_reference() const {
  return !reference.stages.empty() || std::ranges::any_of(buffers, [](const BufferEntry& entry) {
    return entry.expected.has_value();
  });
}

Manifest parse_manifest(std::string_view text, const fs::path& path) {
  try {
    const toml::table top = toml::parse(text);
    return read_top_level({top, "", {path.string()}});
  } catch (const toml::parse_error& error) {
    Place{path.string(), std::max(error.source().begin.line, 1U)}.refuse(
        fmt::format("this is not valid TOML: {}", error.description()));
  }
}

Manifest read_manifest(const fs::path& path) {
  return parse_manifest(read_file(path, largest_manifest_bytes), path);
}

std::string toml_string(const std::string& text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

}  // namespace vkbench::manifest
