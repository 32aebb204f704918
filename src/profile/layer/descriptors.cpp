#include "profile/layer/descriptors.hpp"

#include <cstring>

#include "profile/layer/device.hpp"

namespace vkbench::profile::layer {
namespace {

enum class Holds : std::uint8_t { image_or_sampler, texel_buffer, buffer, something_else };

Holds holds(VkDescriptorType type) {
  if (type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) return Holds::image_or_sampler;
  if (type <= VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER) return Holds::texel_buffer;
  return type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC ? Holds::buffer : Holds::something_else;
}

bool is_dynamic(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
         type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

bool takes_sampler(VkDescriptorType type) {
  return type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

/// A template's data need not be aligned.
template <class Value>
Value value_at(const void* data) {
  Value value;
  std::memcpy(static_cast<void*>(&value), data,
              sizeof(Value));  // NOLINT(bugprone-sizeof-expression): it may be a handle
  return value;
}

SamplerFacts sampler_facts(const Device& device, VkSampler sampler) {
  const std::shared_ptr<const SamplerFacts> known = device.samplers.find(sampler);
  return known ? *known : SamplerFacts{};
}

VkResult create_set_layout(VkDevice handle, const VkDescriptorSetLayoutCreateInfo* info,
                           const VkAllocationCallbacks* allocator, VkDescriptorSetLayout* made) {
  Device& device = device_of(handle);
  const VkResult result = device.vk.vkCreateDescriptorSetLayout(handle, info, allocator, made);
  if (result != VK_SUCCESS) return result;
  const auto* flags = find_in_chain<VkDescriptorSetLayoutBindingFlagsCreateInfo>(
      info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
  if ((info->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT) != 0)
    device.needs_revocable_snapshots = true;
  auto layout = std::make_shared<SetLayout>();
  for (std::uint32_t index = 0; index < info->bindingCount; ++index) {
    const VkDescriptorSetLayoutBinding& given = info->pBindings[index];
    SetLayout::Binding& binding = layout->bindings[given.binding] = {
        given.descriptorType,
        given.descriptorCount,
        flags != nullptr && index < flags->bindingCount ? flags->pBindingFlags[index] : 0,
        {}};
    if (takes_sampler(given.descriptorType) && given.pImmutableSamplers != nullptr)
      for (VkSampler sampler : std::span(given.pImmutableSamplers, given.descriptorCount))
        binding.immutable_samplers.push_back(sampler_facts(device, sampler));
  }
  device.set_layouts.add(*made, std::move(layout));
  return result;
}

VkResult create_pipeline_layout(VkDevice handle, const VkPipelineLayoutCreateInfo* info,
                                const VkAllocationCallbacks* allocator, VkPipelineLayout* made) {
  Device& device = device_of(handle);
  const VkResult result = device.vk.vkCreatePipelineLayout(handle, info, allocator, made);
  auto layout = std::make_shared<PipelineLayout>();
  for (VkDescriptorSetLayout set : std::span(info->pSetLayouts, info->setLayoutCount))
    layout->push_back(device.set_layouts.find(set));
  if (result == VK_SUCCESS) device.pipeline_layouts.add(*made, std::move(layout));
  return result;
}

VkResult allocate_sets(VkDevice handle, const VkDescriptorSetAllocateInfo* info,
                       VkDescriptorSet* made) {
  Device& device = device_of(handle);
  const VkResult result = device.vk.vkAllocateDescriptorSets(handle, info, made);
  if (result != VK_SUCCESS) return result;
  if (!device.descriptor_pools.find(info->descriptorPool))
    device.descriptor_pools.add(info->descriptorPool,
                                std::make_shared<std::set<VkDescriptorSet>>());
  device.descriptor_pools.find(info->descriptorPool)->insert(made, made + info->descriptorSetCount);
  for (std::uint32_t index = 0; index < info->descriptorSetCount; ++index)
    if (auto layout = device.set_layouts.find(info->pSetLayouts[index]))
      device.sets.add(made[index], std::make_shared<DescriptorSet>(std::move(layout)));
  return result;
}

VkResult free_sets(VkDevice handle, VkDescriptorPool pool, std::uint32_t count,
                   const VkDescriptorSet* sets) {
  Device& device = device_of(handle);
  for (VkDescriptorSet set : std::span(sets, count))
    if (device.sets.remove(set)) device.descriptor_pools.find(pool)->erase(set);
  return device.vk.vkFreeDescriptorSets(handle, pool, count, sets);
}

/// Stands for resetting a pool and for destroying one.
template <auto Next>
auto empty_pool(VkDevice handle, VkDescriptorPool pool, auto last_argument) {
  Device& device = device_of(handle);
  if (const auto sets = device.descriptor_pools.remove(pool))
    for (VkDescriptorSet set : *sets) device.sets.remove(set);
  return (device.vk.*Next)(handle, pool, last_argument);
}

void update_sets(VkDevice handle, std::uint32_t write_count, const VkWriteDescriptorSet* writes,
                 std::uint32_t copy_count, const VkCopyDescriptorSet* copies) {
  Device& device = device_of(handle);
  device.vk.vkUpdateDescriptorSets(handle, write_count, writes, copy_count, copies);
  const Stall stall;
  for (const VkWriteDescriptorSet& write : std::span(writes, write_count))
    if (const auto set = device.sets.find(write.dstSet)) set->write(device, write);
  for (const VkCopyDescriptorSet& copy : std::span(copies, copy_count)) {
    const auto source = device.sets.find(copy.srcSet);
    if (const auto set = device.sets.find(copy.dstSet); set && source)
      set->copy_from(*source, copy);
  }
}

VkResult create_template(VkDevice handle, const VkDescriptorUpdateTemplateCreateInfo* info,
                         const VkAllocationCallbacks* allocator, VkDescriptorUpdateTemplate* made) {
  Device& device = device_of(handle);
  const VkResult result = device.vk.vkCreateDescriptorUpdateTemplate(handle, info, allocator, made);
  const std::span entries(info->pDescriptorUpdateEntries, info->descriptorUpdateEntryCount);
  if (result == VK_SUCCESS)
    device.templates.add(
        *made, std::make_shared<UpdateTemplate>(UpdateTemplate{
                   {entries.begin(), entries.end()},
                   info->templateType == VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR &&
                       info->pipelineBindPoint == VK_PIPELINE_BIND_POINT_COMPUTE}));
  return result;
}

void update_with_template(VkDevice handle, VkDescriptorSet set, VkDescriptorUpdateTemplate entries,
                          const void* data) {
  Device& device = device_of(handle);
  device.vk.vkUpdateDescriptorSetWithTemplate(handle, set, entries, data);
  const Stall stall;
  if (const auto known = device.sets.find(set))
    known->write(device, *device.templates.find(entries), data);
}

}  // namespace

std::uint64_t DescriptorSet::updates(std::uint32_t binding) const {
  const std::scoped_lock lock(mutex_);
  return updates_.contains(binding) ? updates_.at(binding) : 0;
}

std::vector<DescriptorSet::Place> DescriptorSet::places(Place first, std::uint32_t count) const {
  std::vector<Place> all;
  std::uint32_t element = first.second;
  for (auto binding = layout_->bindings.lower_bound(first.first);
       binding != layout_->bindings.end() && all.size() < count;) {
    if (element < binding->second.count)
      all.emplace_back(binding->first, element++);
    else
      element -= binding++->second.count;
  }
  return all;
}

DescriptorSet::Descriptor DescriptorSet::read_descriptor(const Device& device,
                                                         VkDescriptorType type, const void* data) {
  if (holds(type) == Holds::buffer) {
    const auto [handle, offset, size] = value_at<VkDescriptorBufferInfo>(data);
    const std::shared_ptr<const Buffer> buffer = device.buffers.find(handle);
    if (!buffer) return {};
    return {{.range = {handle, offset, std::min(size, buffer->size - offset)}}, buffer};
  }
  if (holds(type) == Holds::texel_buffer) {
    const auto view = device.buffer_views.find(value_at<VkBufferView>(data));
    if (!view) return {};
    return {{.range = view->range, .texel_format = view->format}, view->buffer};
  }
  // Only the members that the type uses need hold anything.
  const auto info = value_at<VkDescriptorImageInfo>(data);
  Descriptor descriptor;
  if (takes_sampler(type)) descriptor.facts.sampler = sampler_facts(device, info.sampler);
  if (type == VK_DESCRIPTOR_TYPE_SAMPLER) return descriptor;
  if (const auto view = device.image_views.find(info.imageView)) {
    descriptor.facts.view = view->facts;
    descriptor.facts.layout = info.imageLayout;
    descriptor.resource = view->image;
  }
  return descriptor;
}

void DescriptorSet::write(const Device& device, const VkDescriptorUpdateTemplateEntry& entry,
                          const void* data) {
  if (holds(entry.descriptorType) == Holds::something_else) return;
  const std::scoped_lock lock(mutex_);
  std::size_t offset = entry.offset;
  for (const Place& place :
       places({entry.dstBinding, entry.dstArrayElement}, entry.descriptorCount)) {
    descriptors_[place] =
        read_descriptor(device, entry.descriptorType, static_cast<const std::byte*>(data) + offset);
    ++updates_[place.first];
    offset += entry.stride;
  }
}

void DescriptorSet::write(const Device& device, const VkWriteDescriptorSet& given) {
  const auto write_from = [&]<class Info>(const Info* infos) {
    if (infos == nullptr) return;
    write(device,
          VkDescriptorUpdateTemplateEntry{
              given.dstBinding, given.dstArrayElement, given.descriptorCount, given.descriptorType,
              0, sizeof(Info)},  // NOLINT(bugprone-sizeof-expression): it may be a handle
          static_cast<const void*>(infos));
  };
  switch (holds(given.descriptorType)) {
    case Holds::image_or_sampler: return write_from(given.pImageInfo);
    case Holds::texel_buffer: return write_from(given.pTexelBufferView);
    case Holds::buffer: return write_from(given.pBufferInfo);
    case Holds::something_else: return;
  }
}

void DescriptorSet::write(const Device& device, const UpdateTemplate& entries, const void* data) {
  for (const VkDescriptorUpdateTemplateEntry& entry : entries.entries) write(device, entry, data);
}

void DescriptorSet::copy_from(const DescriptorSet& source, const VkCopyDescriptorSet& copy) {
  std::vector<Descriptor> copied;
  for (const std::scoped_lock lock(source.mutex_);
       const Place& place :
       source.places({copy.srcBinding, copy.srcArrayElement}, copy.descriptorCount))
    copied.push_back(source.descriptors_.contains(place) ? source.descriptors_.at(place)
                                                         : Descriptor{});
  const std::scoped_lock lock(mutex_);
  auto next = copied.begin();
  for (const Place& place :
       places({copy.dstBinding, copy.dstArrayElement}, static_cast<std::uint32_t>(copied.size()))) {
    descriptors_[place] = std::move(*next++);
    ++updates_[place.first];
  }
}

std::size_t DescriptorSet::dynamic_count() const {
  std::size_t count = 0;
  for (const auto& [number, binding] : layout_->bindings)
    if (is_dynamic(binding.type)) count += binding.count;
  return count;
}

void DescriptorSet::describe(std::uint32_t set, std::span<const std::uint32_t> dynamic_offsets,
                             std::vector<DescriptorFacts>& all) const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [number, binding] : layout_->bindings) {
    const auto add = [&, &number = number, &binding = binding](std::uint32_t element,
                                                               const Descriptor& descriptor) {
      DescriptorFacts& facts = all.emplace_back(descriptor.facts);
      std::tie(facts.set, facts.binding, facts.element) = std::tuple(set, number, element);
      facts.flags = binding.flags;
      if (!binding.immutable_samplers.empty()) facts.sampler = binding.immutable_samplers[element];
      if (is_dynamic(binding.type)) facts.range.offset += dynamic_offsets[element];
    };
    const bool is_sampler = binding.type == VK_DESCRIPTOR_TYPE_SAMPLER;
    if (is_sampler && !binding.immutable_samplers.empty()) {
      for (std::uint32_t element = 0; element < binding.count; ++element) add(element, {});
      continue;
    }
    for (auto each = descriptors_.lower_bound({number, 0});
         each != descriptors_.end() && each->first.first == number; ++each)
      if (is_sampler || !each->second.resource.expired()) add(each->first.second, each->second);
    if (is_dynamic(binding.type)) dynamic_offsets = dynamic_offsets.subspan(binding.count);
  }
}

Hooks descriptor_hooks() {
  return {
      VKBENCH_HOOK(vkCreateDescriptorSetLayout, create_set_layout),
      VKBENCH_HOOK(vkCreatePipelineLayout, create_pipeline_layout),
      VKBENCH_HOOK(vkAllocateDescriptorSets, allocate_sets),
      VKBENCH_HOOK(vkFreeDescriptorSets, free_sets),
      VKBENCH_HOOK(vkResetDescriptorPool,
                   empty_pool<&DeviceFunctions::vkResetDescriptorPool, VkDescriptorPoolResetFlags>),
      VKBENCH_HOOK(
          vkDestroyDescriptorPool,
          empty_pool<&DeviceFunctions::vkDestroyDescriptorPool, const VkAllocationCallbacks*>),
      VKBENCH_HOOK(vkUpdateDescriptorSets, update_sets),
      VKBENCH_HOOK(vkCreateDescriptorUpdateTemplate, create_template),
      VKBENCH_HOOK(vkCreateDescriptorUpdateTemplateKHR, create_template),
      VKBENCH_HOOK(vkUpdateDescriptorSetWithTemplate, update_with_template),
      VKBENCH_HOOK(vkUpdateDescriptorSetWithTemplateKHR, update_with_template),
      VKBENCH_FORGETTING_HOOK(vkDestroyDescriptorSetLayout, set_layouts),
      VKBENCH_FORGETTING_HOOK(vkDestroyPipelineLayout, pipeline_layouts),
      VKBENCH_FORGETTING_HOOK(vkDestroyDescriptorUpdateTemplate, templates),
      VKBENCH_HOOK(
          vkDestroyDescriptorUpdateTemplateKHR,
          forget<&DeviceFunctions::vkDestroyDescriptorUpdateTemplate, &Device::templates>)};
}

}  // namespace vkbench::profile::layer
