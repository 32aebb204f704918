#include "manifest/read/manifest.hpp"

#include <cctype>
#include <sstream>

#include "base/arithmetic.hpp"
#include "base/names.hpp"
#include "manifest/read/entries.hpp"
#include "os/files.hpp"

namespace vkbench::manifest {
namespace {

namespace fs = std::filesystem;
using Lists = Section::Lists;

constexpr std::uint64_t largest_manifest_bytes = 64 * KiB;

std::vector<std::string_view> stage_keys_and(std::vector<std::string_view> others) {
  others.insert(others.end(), {"shader", "entry", "language", "target", "preamble", "compile",
                               "groups", "invocations", "indirect", "subgroup_size", "defines",
                               "constants", "push", "bind"});
  return others;
}

void require_version(const Section& top) {
  if (!top.has("version"))
    top.place().refuse(fmt::format(
        "there is no version; start the file with `version = {}`, or have `vkbench run --init "
        "SHADER` write one",
        manifest_version));
  const std::optional<std::int64_t> version = top.value<std::int64_t>("version", "a whole number");
  if (version && (version < 1 || version > manifest_version))
    top.place_of("version").refuse(
        fmt::format("this vkbench reads version {}, not {}; correct it, or update vkbench",
                    manifest_version, *version));
}

std::vector<std::string> read_command(const Section& section, std::string_view key) {
  std::vector<std::string> words = section.texts(key, "a program and its arguments");
  if (words.empty() || section.setting(key, Lists::allowed)->listed) return words;
  section.fault(
      key,
      fmt::format(
          R"('{}' goes through no shell; give a list of its words, as in ["program", "argument"])",
          key));
  return {};
}

void read_source(const Section& section, Stage& stage) {
  const std::size_t faults_before = section.faults().count();
  shader::SourceOptions& source = stage.source;
  if (const auto shader = section.text("shader")) {
    stage.shader = section.files().locate(*shader);
    stage.place = section.place_of("shader");
  }
  source.entry = section.text("entry").value_or(source.entry);
  source.target = section.choice<shader::Target>("target").value_or(source.target);
  if (const auto language = section.choice<shader::Language>("language"))
    source.language = language;
  if (const auto preamble = section.text("preamble"))
    source.preamble = section.files().locate(*preamble);
  if (section.one_of({"compile", "preamble"}) == "compile") {
    source.command = read_command(section, "compile");
    source.command_folder = section.files().locate("");
    const auto names_output = [](const std::string& word) {
      return word.find("{output}") != word.npos;
    };
    if (!source.command.empty() && std::ranges::none_of(source.command, names_output))
      section.fault("compile", "'compile' must say where the SPIR-V goes; add \"{output}\" to it");
  }
  if (section.faults().count() > faults_before) stage.shader.clear();
}

std::optional<Grid> read_grid(const Section& section) {
  const std::string_view key = section.one_of({"groups", "invocations", "indirect"});
  if (key == "indirect" && section.has_table(key)) {
    const Section indirect = *section.section("indirect");
    indirect.allow({"buffer", "offset"});
    if (const auto buffer = indirect.setting("buffer"))
      return Grid{Grid::Given::by_buffer, *buffer, indirect.setting("offset")};
    section.fault(key, "'indirect' names no buffer; add buffer = \"NAME\" to it");
    return std::nullopt;
  }
  const auto setting = section.setting(key, key == "indirect" ? Lists::refused : Lists::allowed);
  if (!setting) return std::nullopt;
  if (setting->values.size() > 3) {
    section.fault(key, fmt::format("'{}' takes at most three values: x, y and z", key));
    return std::nullopt;
  }
  using enum Grid::Given;
  return Grid{key == "indirect" ? by_buffer
              : key == "groups" ? in_groups
                                : in_invocations,
              *setting};
}

/// `stage`, with what `section` says of the shader and its grid.
Stage with_launch(Stage stage, const Section& section) {
  stage.place = section.place();
  read_source(section, stage);
  if (std::optional<Grid> grid = read_grid(section)) stage.grid = std::move(grid);
  std::ranges::copy(read_binds(section), std::inserter(stage.bind, stage.bind.begin()));
  return stage;
}

Stage with_settings(Stage stage, const Section& section) {
  const auto put_first = [&](Settings& settings, const char* key, Lists lists) {
    std::ranges::move(section.settings(key, lists), std::inserter(settings, settings.begin()));
  };
  put_first(stage.defines, "defines", Lists::refused);
  put_first(stage.constants, "constants", Lists::refused);
  put_first(stage.push, "push", Lists::allowed);
  if (auto size = section.setting("subgroup_size")) stage.subgroup_size = std::move(size);
  return stage;
}

/// The section's dispatches, each starting from `common`; or `common` alone.
std::vector<Stage> read_stages(const Section& section, const Stage& common,
                               std::string_view sizeless_advice) {
  const auto require_keys = [&](const Section& own, const Stage& stage, std::string_view advice) {
    const auto is_given = [&](std::string_view key) { return own.has(key) || section.has(key); };
    if (!is_given("shader"))
      section.faults().add(stage.place, "no shader is named; add shader = \"FILE.comp\"");
    if (!stage.grid && !is_given("groups") && !is_given("invocations") && !is_given("indirect"))
      section.faults().add(
          stage.place,
          fmt::format("this dispatch has no size; add `invocations` or `groups`{}", advice));
  };
  std::vector<Stage> stages;
  for (const Section& dispatch : section.sections("dispatch")) {
    dispatch.allow(stage_keys_and({"name"}));
    stages.push_back(with_settings(with_launch(common, dispatch), dispatch));
    stages.back().name = dispatch.text("name").value_or(fmt::format("dispatch {}", stages.size()));
    require_keys(dispatch, stages.back(), " to it");
  }
  if (stages.empty()) require_keys(section, stages.emplace_back(common), sizeless_advice);
  return stages;
}

Reference read_reference(const Section& section, const std::vector<Stage>& kernel) {
  section.allow(
      stage_keys_and({"device", "command", "ulp", "absolute", "relative", "dispatch", "recorded"}));
  Reference reference{.place = section.place(),
                      .command = read_command(section, "command"),
                      .tolerance = read_tolerance(section)};
  if (const std::optional<Section> recorded = section.section("recorded")) {
    recorded->allow({"program", "device"});
    reference.recorded = {recorded->text("program").value_or("a program"),
                          recorded->text("device").value_or("some device")};
  }
  for (const char* other : {"shader", "dispatch", "device", "command"})
    section.one_of({"recorded", other});
  for (const char* other : {"shader", "dispatch", "device"}) section.one_of({"command", other});
  if (const std::optional<Setting> device = section.setting("device")) {
    const auto* index = std::get_if<std::int64_t>(&device->values.front());
    reference.device =
        index != nullptr ? std::to_string(*index) : section.text("device").value_or("");
  }
  if (section.has("shader") || section.has("dispatch")) {
    Stage common{.place = section.place(), .source = {.target = kernel.front().source.target}};
    if (kernel.size() == 1) common.grid = kernel.front().grid;
    reference.stages = read_stages(
        section, with_settings(with_launch(common, section), section),
        kernel.size() == 1 ? ""
                           : " under [reference]. The kernel has several dispatches, so "
                             "there is no one size to take from it");
    return reference;
  }
  for (const std::string_view key : stage_keys_and({}))
    if (section.has(key))
      section.fault(
          key, fmt::format("'{}' describes a reference shader; add shader = \"FILE.comp\"", key));
  if (!reference.device.empty()) reference.stages = kernel;
  return reference;
}

Inputs read_inputs(const Section& section) {
  section.allow({"command"});
  if (!section.has("command"))
    section.faults().add(section.place(),
                         R"([inputs] names no program; add command = ["python3", "SCRIPT.py"])");
  return {section.place(), read_command(section, "command")};
}

Amounts read_amounts(const Section& section) {
  section.allow({"items", "item", "bytes", "operations", "arithmetic"});
  Amounts amounts{section.setting("items"), section.setting("bytes"),
                  section.setting("operations")};
  amounts.item = section.text("item").value_or(amounts.item);
  if (const std::optional<Arithmetic> kind = section.choice<Arithmetic>("arithmetic"))
    amounts.arithmetic = name_of(*kind);
  return amounts;
}

std::vector<DefectKind> read_allowed(const Section& section) {
  section.allow({"allow"});
  const std::set<DefectKind> kinds = section.choices<DefectKind>("allow", "kinds of finding");
  return {kinds.begin(), kinds.end()};
}

/// What every dispatch starts from. A swept subgroup size becomes a name that they refer to.
Stage read_common_stage(const Section& top, Manifest& manifest) {
  Stage common = with_launch({.place = top.place()}, top);
  common.subgroup_size = top.setting("subgroup_size", Lists::allowed);
  if (std::optional<Setting>& size = common.subgroup_size;
      size && (size->listed || !std::holds_alternative<std::string>(size->values.front())))
    manifest.subgroup_size = {std::exchange(*size, {size->name, size->place, {size->name}})};
  return common;
}

/// Each stage carries its own search paths, since `ab` can move one from a manifest to another.
void add_search_paths(const Section& top, Manifest& manifest) {
  std::vector<fs::path> folders;
  for (const std::string& folder : top.texts("include", "folders"))
    folders.push_back(top.files().locate(folder));
  for (std::vector<Stage>* stages : {&manifest.stages, &manifest.reference.stages}) {
    for (Stage& stage : *stages) {
      stage.source.include_folders = folders;
      stage.source.scope = top.files().scope();
    }
  }
}

Manifest read_top_level(const Section& top) {
  require_version(top);
  top.allow(stage_keys_and({"version", "name", "include", "sizes", "where", "buffers", "images",
                            "samplers", "inputs", "dispatch", "throughput", "reference", "robust",
                            "check"}));
  Manifest manifest{.place = top.place(),
                    .name = top.text("name").value_or(fs::path(top.place().file).stem().string()),
                    .sizes = top.settings("sizes", Lists::allowed),
                    .defines = top.settings("defines", Lists::allowed),
                    .constants = top.settings("constants", Lists::allowed),
                    .push = top.settings("push", Lists::allowed),
                    .resources = read_resources(top),
                    .samplers = read_samplers(top)};
  if (!top.texts("where", "conditions").empty())
    manifest.where = top.setting("where", Lists::allowed);
  if (const auto throughput = top.section("throughput"))
    manifest.throughput = read_amounts(*throughput);
  if (const auto inputs = top.section("inputs")) manifest.inputs = read_inputs(*inputs);
  manifest.robust = top.value<bool>("robust", "true or false").value_or(false);
  if (const auto check = top.section("check")) manifest.allowed = read_allowed(*check);
  manifest.stages = read_stages(top, read_common_stage(top, manifest), ", above the first [table]");
  manifest.reference.place = top.place();
  if (const auto reference = top.section("reference"))
    manifest.reference = read_reference(*reference, manifest.stages);
  add_search_paths(top, manifest);
  manifest.faults = top.faults();
  manifest.faults.set_has_push_table(top.has("push"));
  return manifest;
}

}  // namespace

bool Manifest::has_reference() const {
  return !reference.stages.empty() || !reference.command.empty() ||
         std::ranges::any_of(resources,
                             [](const ResourceEntry& entry) { return !entry.expected.empty(); });
}

Manifest parse_manifest(std::string_view text, const fs::path& path, const FileAccess& files,
                        std::span<Override> overrides) {
  try {
    toml::table top = toml::parse(text);
    apply_overrides(overrides, top);
    Faults faults;
    return read_top_level({top, "", {path.string()}, faults, files});
  } catch (const toml::parse_error& error) {
    Place{path.string(), std::max(error.source().begin.line, 1U)}.refuse(
        fmt::format("this is not valid TOML: {}", error.description()));
  }
}

Manifest read_manifest(const fs::path& path, const FileAccess& files,
                       std::span<Override> overrides) {
  return parse_manifest(os::read_source(path, largest_manifest_bytes), path, files, overrides);
}

std::string toml_string(const std::string& text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::string toml_key(const std::string& name) {
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !name.empty() && std::ranges::all_of(name, is_bare) ? name : toml_string(name);
}

}  // namespace vkbench::manifest
