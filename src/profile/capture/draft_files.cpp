#include <fmt/format.h>

#include <sstream>

#include "manifest/read/manifest.hpp"
#include "profile/capture/draft.hpp"
#include "report/text.hpp"

namespace vkbench::profile {
namespace {

constexpr const char* spirv_file = "kernel.spv";

void save_bytes(const std::filesystem::path& path, std::span<const std::byte> bytes) {
  os::replace_file(path, {view_as<char>(bytes).data(), bytes.size()});
}

std::string file_of(const DraftResource& resource, std::string_view part) {
  return fmt::format("{}.{}.{}", resource.name, part, resource.image ? "npy" : "bin");
}

void save_content(const DraftResource& resource, const std::filesystem::path& path,
                  const Bytes& bytes) {
  if (!resource.image) return save_bytes(path, bytes);
  const auto form = manifest::ArrayForm::of(program::ImageType{*resource.image}, resource.layout);
  manifest::save_npy(path, form.type, form.shape, bytes);
}

std::string table_text(const std::string& heading, const TomlLines& keys) {
  return keys.empty() ? "" : fmt::format("\n[{}]\n{}\n", heading, fmt::join(keys, "\n"));
}

std::string resource_text(const DraftResource& resource) {
  TomlLines keys = resource.keys;
  if (resource.starts_from_file)
    keys.push_back(fmt::format("file = \"{}\"", file_of(resource, "in")));
  keys.push_back(resource.is_output() ? fmt::format("expected = \"{}\"", file_of(resource, "out"))
                                      : "role = \"input\"");
  return table_text((resource.image ? "images." : "buffers.") + resource.name, keys);
}

}  // namespace

std::filesystem::path save_spirv(const shader::Words& words, const std::filesystem::path& folder) {
  save_bytes(folder / spirv_file, std::as_bytes(std::span(words)));
  return folder / spirv_file;
}

void save_data(const Draft& draft, const std::filesystem::path& folder) {
  for (const DraftResource& resource : draft.resources) {
    for (const auto& [part, bytes, is_named] :
         {std::tuple{"in", &resource.before, resource.starts_from_file},
          {"out", &resource.after, resource.is_output()}}) {
      const std::filesystem::path path = folder / file_of(resource, part);
      if (!is_named)
        remove(path);
      else if (!exists(path))
        save_content(resource, path, *bytes);
    }
  }
}

std::string manifest_text(const Draft& draft, const Provenance& provenance) {
  std::string text;
  for (const std::string& comment : provenance.comments) {
    std::istringstream lines(report::wrap("  ", comment));
    for (std::string line; std::getline(lines, line);) text += '#' + line.substr(1) + '\n';
  }
  text += fmt::format("version = {}\nname = {}\nshader = \"{}\"\n{}\n", manifest::manifest_version,
                      manifest::toml_string(provenance.name), spirv_file,
                      fmt::join(draft.launch, "\n"));
  text += table_text("constants", draft.constants) + table_text("push", draft.push) +
          table_text("bind", draft.bind);
  for (const DraftResource& resource : draft.resources) text += resource_text(resource);
  for (const auto& [name, keys] : draft.samplers) text += table_text("samplers." + name, keys);
  return text +
         table_text("reference",
                    {"recorded.program = " + manifest::toml_string(provenance.recorded.program),
                     "recorded.device = " + manifest::toml_string(provenance.recorded.device)});
}

}  // namespace vkbench::profile
