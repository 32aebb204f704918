#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "manifest/verify/reference.hpp"
#include "os/files.hpp"

namespace vkbench::manifest {
namespace {

template <class Variant>
nlohmann::json json_of(const Variant& value) {
  return std::visit([](const auto& held) { return nlohmann::json(held); }, value);
}

std::filesystem::path file_for(const PlannedResource& resource,
                               const std::filesystem::path& folder) {
  if (resource.name.find_first_of(std::string_view("/\0", 2)) != std::string::npos)
    throw UsageError(fmt::format("no file can be named after '{}'; rename it", resource.name));
  return folder / (resource.name + ".npy");
}

Computed read_output(const PlannedResource& output, const std::filesystem::path& folder) {
  const std::filesystem::path path = file_for(output, folder);
  if (!exists(path))
    throw UsageError(
        fmt::format("it wrote no {}; save the output there, in the folder that it is given",
                    path.filename().string()));
  const Data data = ContentFile(path, ContentFile::Pictures::as_bytes)
                        .content_for(output.name, output.type, output.layout);
  return {*data.load(), output.content ? std::vector<bool>{} : padding_of(output)};
}

}  // namespace

CommandReference::CommandReference(const Manifest& manifest, const Plan& plan,
                                   const os::ProgramRunner& runner)
    : working_folder_(manifest.folder()), runner_(&runner) {
  std::map<std::string, std::string> values;
  for (const auto& [name, value] : plan.params)
    if (name != "folder")
      values[name] = std::visit([](const auto& held) { return fmt::to_string(held); }, value);
  words_ = shader::expand_command(manifest.reference.command, values, plan.defines);
  if (std::ranges::none_of(
          words_, [](const std::string& word) { return word.find("{folder}") != word.npos; }))
    words_.emplace_back("{folder}");

  nlohmann::json sizes = nlohmann::json::object();
  for (const auto& [name, value] : plan.sizes) sizes[name] = json_of(value);
  nlohmann::json push = nlohmann::json::object();
  for (const auto& [name, numbers] : plan.push) {
    for (const shader::Number& number : numbers) push[name].push_back(json_of(number));
    if (numbers.size() == 1) push[name] = json_of(numbers.front());
  }
  json_files_ = {{"sizes.json", sizes.dump()}, {"push.json", push.dump()}};
}

void CommandReference::write_inputs(const Passes& passes,
                                    const std::filesystem::path& folder) const {
  for (const auto& [name, text] : json_files_) os::save_file(folder / name, text + '\n');
  for (const PlannedResource& each : passes.resources) {
    if (!each.content) continue;
    const ArrayForm form = each.file_form.value_or(ArrayForm::of(each.type, each.layout));
    save_npy(file_for(each, folder), form.type, form.shape, *each.content->load());
  }
}

std::map<std::string, Computed> CommandReference::operator()(const Passes& passes) const {
  try {
    const os::TemporaryFolder folder;
    write_inputs(passes, folder.path());
    runner_->run(shader::expand_command(words_, {{"folder", folder.path()}}, {}), working_folder_);
    std::map<std::string, Computed> outputs;
    for (const PlannedResource& each : passes.resources)
      if (each.is_output() && !each.expected) outputs[each.name] = read_output(each, folder.path());
    return outputs;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("the reference command: {}", error.what()));
  }
}

}  // namespace vkbench::manifest
