#include "shader/interface.hpp"

#include <fmt/format.h>

#include <array>

#include "vkbench/error.hpp"

namespace vkbench::shader {
namespace {

constexpr std::uint32_t highest_binding = 4095;  // Drivers allocate for every lower one

bool is_compute_entry(const Instruction& each) {
  return each.opcode == SpvOpEntryPoint && each.operands[0] == SpvExecutionModelGLCompute;
}

std::uint32_t function_of(const Index& index, const std::string& entry) {
  return std::ranges::find_if(index.instructions(),
                              [&](const Instruction& each) {
                                return is_compute_entry(each) &&
                                       text_of(each.operands.subspan(2)) == entry;
                              })
      ->operands[1];
}

void append(Names& names, const std::vector<std::string>& more) {
  for (const std::string& name : more)
    if (!names.has(name)) names.all.push_back(name);
}

/// The ids of the constants that give the workgroup's sides, if any do.
Operands workgroup_side_ids(const Index& index, std::uint32_t function) {
  Operands sides;
  for (const Instruction& each : index.instructions()) {
    if (each.opcode == SpvOpExecutionModeId && each.operands[0] == function &&
        each.operands[1] == SpvExecutionModeLocalSizeId)
      sides = each.operands.subspan(2);
    if (each.opcode == SpvOpSpecConstantComposite &&
        index.decoration(each.result, SpvDecorationBuiltIn) == SpvBuiltInWorkgroupSize)
      sides = each.operands;
  }
  return sides;
}

std::uint64_t default_bits(const Instruction& constant, Scalar type) {
  if (constant.opcode != SpvOpSpecConstant) return constant.opcode == SpvOpSpecConstantTrue ? 1 : 0;
  return type.load(std::as_bytes(constant.operands), 0);
}

/// The operands of OpTypeImage.
struct ImageDeclaration {
  std::uint32_t number_type, dim, depth, arrayed, multisampled, sampled, format;
};

ImageKind kind_of(const ImageDeclaration& image, const std::string& name) {
  const bool layered = image.arrayed != 0;
  if (image.multisampled == 0 && image.depth != 1) {
    if (image.dim == SpvDim1D || image.dim == SpvDimBuffer)
      return layered ? ImageKind::lines : ImageKind::line;
    if (image.dim == SpvDim2D) return layered ? ImageKind::planes : ImageKind::plane;
    if (image.dim == SpvDim3D) return ImageKind::volume;
    if (image.dim == SpvDimCube && !layered) return ImageKind::cube;
  }
  throw UsageError(
      fmt::format("'{}' is a multisampled or shadow image, or an array of cubes, which vkbench "
                  "cannot make; use a plain image",
                  name));
}

void describe_image(const Index& index, const Instruction& type, Binding& binding) {
  const bool with_sampler = type.opcode == SpvOpTypeSampledImage;
  ImageDeclaration image{};
  std::memcpy(&image, (with_sampler ? index[type.operands[0]] : type).operands.data(),
              sizeof image);
  const bool is_storage = image.sampled == 2;
  using enum DescriptorType;
  if (image.dim == SpvDimBuffer)
    binding.type = is_storage ? storage_texel_buffer : uniform_texel_buffer;
  else
    binding.type = is_storage ? storage_image : with_sampler ? image_with_sampler : sampled_image;

  const Instruction& numbers = index[image.number_type];
  Texels& texels =
      binding.texels.emplace(Texels{kind_of(image, binding.names.best()),
                                    Scalar::declared(numbers.opcode, numbers.operands).kind});
  // Only a storage image's declared format binds the host.
  if (image.format == SpvImageFormatUnknown || !is_storage) return;
  const auto known = std::ranges::find(texel_formats(), image.format, &FormatInfo::in_spirv);
  if (known == texel_formats().end())
    throw UsageError(fmt::format("'{}' has a format that vkbench cannot fill; use another",
                                 binding.names.best()));
  texels.format = known->format;
}

void describe_block(const Index& index, const Instruction& variable, const Instruction& type,
                    Binding& binding) {
  const bool is_storage = variable.operands[0] == SpvStorageClassStorageBuffer ||
                          index.decoration(type.result, SpvDecorationBufferBlock);
  binding.type = is_storage ? DescriptorType::storage_buffer : DescriptorType::uniform_buffer;
  binding.layout = layout_of(index, type.result);
}

Names names_of(const Index& index, const Instruction& variable, const Instruction& type) {
  Names names{index.names(variable.result)};
  if (type.opcode != SpvOpTypeStruct) return names;
  const std::vector<std::string> member = index.names(type.result, 0);
  // HLSL's buffers share a made-up type, which is named after the first of them.
  if (!names.all.empty() && member == std::vector<std::string>{"@data"}) return names;
  if (type.operands.size() == 1) append(names, member);
  append(names, index.names(type.result));
  return names;
}

/// A variable's binding. Empty if it is neither a block nor in use, so that it is never in the way.
std::optional<Binding> binding_of(const Index& index, const Instruction& variable, bool used) {
  Binding binding{.names = {},
                  .set = index.decoration(variable.result, SpvDecorationDescriptorSet).value_or(0),
                  .number = index.decoration(variable.result, SpvDecorationBinding).value_or(0),
                  .used = used};
  const Instruction& outer = index[index[variable.type].operands[1]];
  const bool is_array = outer.opcode == SpvOpTypeArray || outer.opcode == SpvOpTypeRuntimeArray;
  const Instruction& type = is_array ? index[outer.operands[0]] : outer;
  if (is_array) binding.array_length = 0;
  if (outer.opcode == SpvOpTypeArray && index[outer.operands[1]].opcode == SpvOpConstant)
    binding.array_length = index[outer.operands[1]].operands[0];
  binding.names = names_of(index, variable, type);
  binding.names.all.push_back(fmt::format("set{}_binding{}", binding.set, binding.number));

  if (type.opcode == SpvOpTypeStruct)
    describe_block(index, variable, type, binding);
  else if (!used)
    return std::nullopt;
  else if (type.opcode == SpvOpTypeImage || type.opcode == SpvOpTypeSampledImage)
    describe_image(index, type, binding);
  else if (type.opcode == SpvOpTypeSampler)
    binding.type = DescriptorType::sampler;
  else
    throw UsageError(fmt::format(
        "'{}' is not a buffer, an image, a sampler or a plain array of them, and vkbench binds "
        "nothing else",
        binding.names.best()));
  if (binding.number > highest_binding)
    throw UsageError(fmt::format("'{}' has binding {}; use one up to {}", binding.names.best(),
                                 binding.number, highest_binding));
  using enum DescriptorType;
  binding.writable = (binding.type == storage_buffer || binding.type == storage_image ||
                      binding.type == storage_texel_buffer) &&
                     !index.all_decorated(variable.result, type.result, SpvDecorationNonWritable);
  return binding;
}

/// Variables with one binding are views of one resource. The first in use gives the usual layout.
void add_binding(std::vector<Binding>& bindings, Binding binding) {
  const auto place = [](const Binding& each) { return std::pair(each.set, each.number); };
  const auto same = std::ranges::lower_bound(bindings, place(binding), {}, place);
  if (same == bindings.end() || place(*same) != place(binding)) {
    bindings.insert(same, std::move(binding));
    return;
  }
  if (!same->used) std::swap(*same, binding);
  for (Binding* each : {&*same, &binding})
    if (each->views.empty()) each->views = {{each->names, each->layout}};
  same->views.insert(same->views.end(), binding.views.begin(), binding.views.end());
  append(same->names, binding.names.all);
  if (!binding.used) return;
  if (same->type != binding.type || same->array_length != binding.array_length)
    throw UsageError(fmt::format(
        "'{}' and '{}' share a binding, but are not alike ({} and {}); give each its own",
        same->names.best(), binding.names.best(), name_of(same->type), name_of(binding.type)));
  same->writable |= binding.writable;
  same->steering |= binding.steering;
  same->access.reads |= binding.access.reads;
  same->access.writes |= binding.access.writes;
  same->access.indexes_dynamically |= binding.access.indexes_dynamically;
}

/// The targets of pointers that are stored in memory or made from a number, not of mere members.
std::map<std::uint32_t, Pointee> find_pointees(const Index& index) {
  std::map<std::uint32_t, Pointee> pointees;
  const auto add = [&](std::uint32_t id) {
    const Instruction& type = index[id];
    if (type.opcode == SpvOpTypePointer &&
        type.operands[0] == SpvStorageClassPhysicalStorageBuffer && !pointees.contains(id))
      pointees[id] = {layout_of(index, type.operands[1]),
                      !index.all_decorated(id, type.operands[1], SpvDecorationNonWritable)};
  };
  for (const Instruction& each : index.instructions()) {
    if (each.opcode == SpvOpConvertUToPtr || each.opcode == SpvOpBitcast) add(each.type);
    if (each.opcode == SpvOpTypeStruct || each.opcode == SpvOpTypeArray ||
        each.opcode == SpvOpTypeRuntimeArray)
      std::ranges::for_each(each.ids, add);
  }
  return pointees;
}

}  // namespace

std::string_view name_of(DescriptorType type) {
  constexpr std::array names{"sampler",        "sampled image",        "sampled image",
                             "storage image",  "uniform texel buffer", "storage texel buffer",
                             "uniform buffer", "storage buffer"};
  return names.at(static_cast<std::size_t>(type));
}

Pointee Interface::pointee_of(const Field& field) const {
  if (pointees.contains(field.pointer_type)) return pointees.at(field.pointer_type);
  if (pointees.size() == 1) return pointees.begin()->second;
  Pointee common{.layout = {}, .writable = false};
  for (const auto& [id, each] : pointees) {
    common.layout.fields.insert(common.layout.fields.end(), each.layout.fields.begin(),
                                each.layout.fields.end());
    common.writable |= each.writable;
  }
  const std::optional<Scalar> type = common.layout.sole_type();
  common.layout = type ? Layout::array_of("data", *type) : Layout{};
  return common;
}

std::vector<std::string> entry_points(const Index& index) {
  std::vector<std::string> entries;
  for (const Instruction& each : index.instructions())
    if (is_compute_entry(each)) entries.emplace_back(text_of(each.operands.subspan(2)));
  return entries;
}

std::string choose_entry(const std::vector<std::string>& entries, const std::string& wanted) {
  if (entries.empty()) throw UsageError("it has no compute entry point; give a compute shader");
  if (wanted.empty() && entries.size() == 1) return entries.front();
  std::string name = wanted.empty() ? "main" : wanted;
  if (std::ranges::count(entries, name) == 0)
    throw UsageError(fmt::format("it has no entry point '{}'; choose one of {}", name,
                                 fmt::join(entries, ", ")));
  return name;
}

std::vector<Constant> reflect_constants(const Index& index, const std::string& entry) {
  const Operands sides = workgroup_side_ids(index, function_of(index, entry));
  std::map<std::uint32_t, Constant> by_id;
  for (const Instruction& each : index.instructions()) {
    const std::optional<std::uint32_t> id = index.decoration(each.result, SpvDecorationSpecId);
    if (!id || each.type == 0) continue;
    const Scalar type = Scalar::declared(index[each.type].opcode, index[each.type].operands);
    const Constant fresh{{}, *id, type, default_bits(each, type)};
    // glslang gives one id to several constants when it is also a side of the workgroup. The one
    // with a name has the default that the author chose.
    Constant& constant = by_id.try_emplace(*id, fresh).first->second;
    if (constant.names.all.empty() && !index.names(each.result).empty()) constant = fresh;
    append(constant.names, index.names(each.result));
  }
  for (std::size_t axis = 0; axis < sides.size(); ++axis)
    if (const std::optional<std::uint32_t> id = index.decoration(sides[axis], SpvDecorationSpecId))
      append(by_id.at(*id).names, {fmt::format("local_size_{}", "xyz"[axis])});
  std::vector<Constant> constants;
  for (auto& [id, constant] : by_id) {
    append(constant.names, {fmt::format("id{}", id)});
    constants.push_back(std::move(constant));
  }
  return constants;
}

Interface reflect_interface(const Index& index, const std::string& entry) {
  const std::map<std::uint32_t, Access> accesses = find_accesses(index, function_of(index, entry));
  Interface interface{.bindings = {}, .push = {}, .pointees = find_pointees(index)};
  std::map<std::uint32_t, Steering> steering = find_steering(index);
  interface.addressed_steering = steering[addressed_memory];
  bool uses_push = false;
  for (const Instruction& variable : index.instructions()) {
    if (variable.opcode != SpvOpVariable) continue;
    const bool used = accesses.contains(variable.result);
    switch (variable.operands[0]) {
      case SpvStorageClassInput:
        interface.reads_grid_size |=
            used &&
            index.decoration(variable.result, SpvDecorationBuiltIn) == SpvBuiltInNumWorkgroups;
        break;
      case SpvStorageClassPushConstant:  // Of several entry points' blocks, the one in use wins
        if (!uses_push) interface.push = layout_of(index, index[variable.type].operands[1]);
        uses_push |= used;
        break;
      case SpvStorageClassStorageBuffer:
      case SpvStorageClassUniform:
      case SpvStorageClassUniformConstant:
        if (std::optional<Binding> binding = binding_of(index, variable, used)) {
          if (used) binding->access = accesses.at(variable.result);
          binding->steering = steering[variable.result];
          add_binding(interface.bindings, *std::move(binding));
        }
        break;
      default: break;
    }
  }
  return interface;
}

}  // namespace vkbench::shader
