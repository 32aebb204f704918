#include "manifest/plan/to_program.hpp"

#include <fmt/core.h>

#include <map>

#include "program/lower.hpp"

namespace vkbench::manifest {
namespace {

class ProgramWriter {
 public:
  ProgramWriter(const Passes& passes, const CompleteOutput& complete_output) {
    for (const PlannedResource& planned : passes.resources) {
      indices_.emplace(planned.name, indices_.size());
      resources_.push_back(
          {.type = planned.type,
           .role = planned.role,
           .description = fmt::format("{} '{}'", program::role_name(planned.role), planned.name),
           .initial = planned.content});
      if (planned.is_output()) complete_output(planned, resources_.back());
    }
    for (const PlannedResource& planned : passes.resources)
      resources_[indices_.at(planned.name)].addresses = slots_for(planned.addresses);
    for (const Launch& launch : passes.launches)
      steps_.push_back(
          {.command = dispatch_of(launch), .pass = passes.launches.size() > 1 ? launch.pass : ""});
  }

  program::Program program() && {
    return {.resources = std::move(resources_), .work = program::DeviceWork{std::move(steps_)}};
  }

 private:
  program::BufferType& buffer(const std::string& name) {
    return std::get<program::BufferType>(resources_[indices_.at(name)].type);
  }

  std::vector<program::AddressSlot> slots_for(const std::vector<NamedAddress>& addresses) {
    std::vector<program::AddressSlot> slots;
    slots.reserve(addresses.size());
    for (const auto& [at, name] : addresses) {
      buffer(name).addressed = true;
      slots.push_back({at, indices_.at(name)});
    }
    return slots;
  }

  program::Descriptor descriptor_of(const shader::Binding& binding, const Bound& bound) {
    if (binding.is_sampler()) return *bound.sampler;
    const std::uint32_t index = indices_.at(bound.resource);
    program::Resource& resource = resources_[index];
    std::visit([&](auto& type) { type.uses.insert(bound.uses.begin(), bound.uses.end()); },
               resource.type);
    const program::BufferRange whole{index, 0, resource.bytes()};
    switch (binding.type) {
      case shader::DescriptorType::storage_buffer: return program::StorageBuffer{whole};
      case shader::DescriptorType::uniform_buffer: return program::UniformBuffer{whole};
      case shader::DescriptorType::image_with_sampler: return program::Image{index, bound.sampler};
      default:
        return binding.is_image() ? program::Descriptor(program::Image{index})
                                  : program::TexelBuffer{index};
    }
  }

  program::Dispatch dispatch_of(const Launch& launch) {
    const shader::Kernel& kernel = *launch.kernel;
    program::PipelineKey key{
        .code = kernel.words.data(),
        .code_words = kernel.words.size(),
        .entry = kernel.entry,
        .push_bytes = static_cast<std::uint32_t>(std::span(launch.push).size_bytes()),
        .subgroup_size = launch.subgroup_size};
    program::Dispatch dispatch{.pipeline = {},
                               .push = launch.push,
                               .grid = launch.grid,
                               .groups = launch.grid[0] * launch.grid[1] * launch.grid[2],
                               .divisible = !kernel.interface.reads_grid_size,
                               .push_addresses = slots_for(launch.push_addresses)};
    for (const shader::Binding& binding : kernel.interface.bindings) {
      if (!binding.used) continue;
      const std::vector<Bound>& array = launch.bound[key.slots.size()];
      key.slots.push_back(
          {binding.set, binding.number, binding.type, static_cast<std::uint32_t>(array.size())});
      for (const Bound& bound : array)
        dispatch.descriptors.push_back(descriptor_of(binding, bound));
    }
    if (const std::optional<NamedAddress>& grid = launch.indirect) {
      buffer(grid->resource).holds_grid = true;
      dispatch.indirect = {indices_.at(grid->resource), static_cast<std::int64_t>(grid->at),
                           grid_bytes};
    }
    std::shared_ptr<const program::Pipeline>& pipeline = pipelines_[key];
    if (!pipeline)
      pipeline = std::make_shared<program::Pipeline>(
          program::Pipeline{key, kernel.name, kernel.needs, true, launch.kernel});
    dispatch.pipeline = pipeline;
    return dispatch;
  }

  std::map<std::string, std::uint32_t> indices_;
  std::map<program::PipelineKey, std::shared_ptr<const program::Pipeline>> pipelines_;
  std::vector<program::Resource> resources_;
  program::Steps steps_;
};

}  // namespace

program::Program to_program(const Passes& passes, const CompleteOutput& complete_output) {
  return ProgramWriter(passes, complete_output).program();
}

}  // namespace vkbench::manifest
