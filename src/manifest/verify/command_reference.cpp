#include <fmt/format.h>

#include "manifest/verify/reference.hpp"
#include "os/files.hpp"

namespace vkbench::manifest {
namespace {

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
                        .content_for(output.name, output.type, output.start_layout);
  return {*data.load(), output.content ? std::vector<bool>{} : padding_of(output)};
}

void write_inputs(const Passes& passes, const std::filesystem::path& folder) {
  for (const PlannedResource& each : passes.resources) {
    if (!each.content) continue;
    const ArrayForm form = each.file_form.value_or(ArrayForm::of(each.type, each.start_layout));
    save_npy(file_for(each, folder), form.type, form.shape, *each.content->load());
  }
}

}  // namespace

std::map<std::string, Computed> CommandReference::operator()(const Passes& passes) const {
  try {
    const os::TemporaryFolder folder;
    write_inputs(passes, folder.path());
    script.run_in(folder.path());
    std::map<std::string, Computed> outputs;
    for (const PlannedResource& each : passes.resources)
      if (each.is_output() && !each.expected) outputs[each.name] = read_output(each, folder.path());
    return outputs;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("the reference command: {}", error.what()));
  }
}

}  // namespace vkbench::manifest
