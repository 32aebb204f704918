#include "program/lower.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "program/limits.hpp"
#include "program/slicing.hpp"

namespace vkbench::program {
namespace {

/// Of workgroups, when a line of them passes the device's limit. group.glsl expects it.
constexpr std::uint64_t folded_row = 65535;

Resource lower_buffer(const Workload::Declaration& buffer, std::size_t index) {
  const char* role = role_name(buffer.role);
  return {.type = BufferType{buffer.size, buffer.memory},
          .role = buffer.role,
          .description = buffer.name.empty() ? fmt::format("buffer {} ({})", index, role)
                                             : fmt::format("{} '{}'", role, buffer.name),
          .initial = buffer.initial,
          .answer = buffer.output,
          .shown_as = buffer.shown_as};
}

PipelineKey key_of(const vkbench::Dispatch& dispatch) {
  const Shader& shader = dispatch.shader;
  if (shader.spirv.empty()) throw MalformedCase("a dispatch has no shader; give it one");
  if (!shader.slots.empty() && shader.slots.size() < dispatch.buffers.size())
    throw MalformedCase(
        fmt::format("{} is given more buffers than it has slots; give each a slot", shader.name));

  PipelineKey key{.code = shader.spirv.data(),
                  .code_words = shader.spirv.size(),
                  .entry = shader.entry,
                  .push_bytes = static_cast<std::uint32_t>(std::span(dispatch.push).size_bytes())};
  key.subgroup_size = dispatch.subgroup_size;
  if (dispatch.workgroup_size != 0) key.constants[0] = dispatch.workgroup_size;
  for (std::uint32_t index = 0; index < dispatch.constants.size(); ++index)
    key.constants[index + 1] = dispatch.constants[index];
  for (std::uint32_t index = 0; index < dispatch.buffers.size(); ++index) {
    const Slot slot = shader.slot(index);
    key.slots.push_back(
        {slot.set, slot.binding,
         slot.uniform ? DescriptorType::uniform_buffer : DescriptorType::storage_buffer});
  }
  return key;
}

Pipeline pipeline_of(const Shader& shader, const PipelineKey& key) {
  return {.key = key,
          .name = std::string(shader.name),
          .needs = shader.needs != nullptr
                       ? *shader.needs
                       : shader::find_needs(shader.spirv, key.entry, key.constants),
          .users_own = shader.needs != nullptr,
          .owner = shader.owner};
}

class Lowering {
 public:
  Lowering(const Workload& workload, const DeviceInfo& device)
      : workload_(&workload), device_(&device) {}

  Steps steps(const Commands& commands) {
    Steps lowered;
    for (const vkbench::Step& step : commands.steps())
      std::visit(
          [&](const auto& command) { lowered.push_back({lower(command), step.order, step.pass}); },
          step.command);
    return lowered;
  }

 private:
  Copy lower(const vkbench::Copy& copy) const { return {range(copy.from), range(copy.to)}; }
  Fill lower(const vkbench::Fill& fill) const { return {range(fill.buffer), fill.word}; }

  Dispatch lower(const vkbench::Dispatch& dispatch) {
    Dispatch lowered{.pipeline = pipeline_for(dispatch),
                     .push = dispatch.push,
                     .grid = grid_of(dispatch),
                     .first_group = dispatch.first_group,
                     .groups = dispatch.groups};
    // A user's module may have other entry points, so its addressing is more exact than its needs.
    lowered.divisible =
        dispatch.shader.addressing != Addressing::whole_grid &&
        (lowered.pipeline->users_own || !lowered.pipeline->needs.declares_grid_size);
    for (std::uint32_t index = 0; index < dispatch.buffers.size(); ++index) {
      const BufferRange bound = range(dispatch.buffers[index]);
      lowered.descriptors.push_back(dispatch.shader.slot(index).uniform
                                        ? Descriptor(UniformBuffer{bound})
                                        : StorageBuffer{bound});
    }
    return lowered;
  }

  Extent grid_of(const vkbench::Dispatch& dispatch) const {
    if (dispatch.grid) return *dispatch.grid;
    const std::uint64_t end = dispatch.first_group + dispatch.groups;
    return dispatch.shader.addressing == Addressing::group_index ? line_of_groups(end, *device_)
                                                                 : Extent{end, 1, 1};
  }

  std::shared_ptr<const Pipeline> pipeline_for(const vkbench::Dispatch& dispatch) {
    const PipelineKey key = key_of(dispatch);
    std::shared_ptr<Pipeline>& pipeline = pipelines_[key];
    if (!pipeline) pipeline = std::make_shared<Pipeline>(pipeline_of(dispatch.shader, key));
    std::uint64_t& shared_bytes = pipeline->needs.shared_bytes;
    shared_bytes = std::max<std::uint64_t>(shared_bytes, dispatch.shared_bytes);
    return pipeline;
  }

  BufferRange range(const Buffer& buffer) const {
    if (buffer.index >= workload_->buffers.size())
      throw MalformedCase(
          "a command uses a buffer that the case did not declare; get it from the Bench");
    return {buffer.index, static_cast<std::int64_t>(buffer.offset), buffer.size};
  }

  const Workload* workload_;
  const DeviceInfo* device_;
  std::map<PipelineKey, std::shared_ptr<Pipeline>> pipelines_;
};

bool does_nothing(const Step& step) { return work_units(step) == 0; }

std::variant<DeviceWork, HostKernel> lower_work(const Workload& workload,
                                                const DeviceInfo& device) {
  Lowering lowering(workload, device);
  DeviceWork work{lowering.steps(workload.commands), lowering.steps(workload.twin),
                  workload.host_copies};
  if (workload.host_kernel && !work.steps.empty())
    throw MalformedCase("the case has both commands and a CPU kernel; give it one or the other");
  if (workload.host_kernel) return workload.host_kernel;
  if (std::ranges::all_of(work.steps, does_nothing))
    throw MalformedCase("the case has no work; give it a command or a CPU kernel");
  if (std::ranges::all_of(work.twin, does_nothing)) work.twin.clear();
  return work;
}

}  // namespace

const char* role_name(Resource::Role role) {
  constexpr std::array names{"input", "output", "scratch", "state"};
  return names.at(static_cast<std::size_t>(role));
}

Extent line_of_groups(std::uint64_t groups, const DeviceInfo& device) {
  if (groups <= device.limits.workgroup_count[0]) return {groups, 1, 1};
  return {folded_row, ceil_div(groups, folded_row), 1};
}

Program lower(const Prepare& prepare, const DeviceInfo& device, const FitsInRegisters& fits) {
  Bench bench(device, [&](const vkbench::Dispatch& dispatch) {
    const Pipeline pipeline = pipeline_of(dispatch.shader, key_of(dispatch));
    return !find_shortfall(pipeline.needs, device) && (!fits || fits(pipeline));
  });
  if (prepare) prepare(bench);
  const Workload& workload = bench.workload();
  if (workload.lowered) return *workload.lowered;
  Program program{.resources = {},
                  .work = lower_work(workload, device),
                  .note = workload.note,
                  .warnings = workload.warnings};
  for (const Workload::Declaration& buffer : workload.buffers)
    program.resources.push_back(lower_buffer(buffer, program.resources.size()));
  return program;
}

}  // namespace vkbench::program
