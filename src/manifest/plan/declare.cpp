#include "manifest/plan/declare.hpp"

#include <map>

#include "program/build.hpp"

namespace vkbench::manifest {
namespace {

/// Each resource's index in the program, by name. An array of descriptors can make thousands.
using Indices = std::map<std::string, std::uint32_t>;

std::vector<program::AddressSlot> slots_for(std::span<const NamedAddress> addresses,
                                            const Indices& indices) {
  std::vector<program::AddressSlot> slots;
  for (const auto& [at, name] : addresses) slots.push_back({at, indices.at(name)});
  return slots;
}

/// Makes the descriptor for `bound`, and adds its texel uses to the resource's type.
program::Descriptor descriptor_of(const shader::Binding& binding, const Bound& bound,
                                  const Indices& indices, Bench& bench) {
  if (binding.is_sampler()) return *bound.sampler;
  const std::uint32_t index = indices.at(bound.resource);
  program::Resource& resource = bench.program().resources.at(index);
  std::visit([&](auto& type) { type.uses.insert(bound.uses.begin(), bound.uses.end()); },
             resource.type);
  const auto& [offset, size, level] = bound.view;
  switch (binding.type) {
    case shader::DescriptorType::storage_buffer:
    case shader::DescriptorType::uniform_buffer:
      return Buffer{index, offset, size.value_or(resource.bytes() - offset)};
    case shader::DescriptorType::image_with_sampler:
      return program::Image{index, bound.sampler, level};
    default:
      return binding.is_image() ? program::Descriptor(program::Image{index, {}, level})
                                : program::TexelBuffer{index, offset, size};
  }
}

program::Bindings bindings_of(const Launch& launch, const Indices& indices, Bench& bench) {
  program::Bindings all{.push_addresses = slots_for(launch.push_addresses, indices)};
  for (const shader::Binding& binding : launch.kernel->interface.bindings) {
    if (!binding.used) continue;
    program::Binding one{binding.set, binding.number, binding.type};
    for (const Bound& bound : launch.bound[all.bindings.size()])
      one.descriptors.push_back(descriptor_of(binding, bound, indices, bench));
    all.bindings.push_back(std::move(one));
  }
  if (const std::optional<NamedAddress>& grid = launch.indirect)
    all.indirect = {indices.at(grid->resource), grid->at, grid_bytes};
  return all;
}

}  // namespace

void declare(const Passes& passes, const CompleteOutput& complete_output, Bench& bench) {
  bench.program().safety.robust = passes.robust;
  Indices indices;
  for (const PlannedResource& planned : passes.resources)
    indices.emplace(planned.name, indices.size());
  for (const PlannedResource& planned : passes.resources) {
    program::Resource resource{.type = planned.type,
                               .role = planned.role,
                               .initial = planned.content,
                               .addresses = slots_for(planned.addresses, indices),
                               .leeway = planned.check.leeway};
    if (planned.is_output()) complete_output(planned, resource);
    bench.name(bench.add(std::move(resource)), planned.name);
  }
  for (const Launch& launch : passes.launches) {
    if (passes.launches.size() > 1) bench.commands().pass(launch.pass);
    bench.commands().dispatch({.shader = program::shader_of(launch.kernel),
                               .push = launch.push,
                               .grid = launch.grid,
                               .subgroup_size = launch.subgroup_size},
                              bindings_of(launch, indices, bench));
  }
}

}  // namespace vkbench::manifest
