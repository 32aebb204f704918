#include "spirv/interface.hpp"

#include <fmt/format.h>
#include <spirv_cross_c.h>

#include <array>
#include <bit>
#include <memory>

#include "vkbench/error.hpp"

namespace vkbench::spirv {
namespace {

constexpr std::uint32_t highest_binding = 4095;  // Drivers allocate for every lower one
constexpr std::size_t most_fields = 4096;

/// SPIRV-Cross on one module. All that it returns lasts as long as this does.
class Reflector {
 public:
  explicit Reflector(const Words& words) {
    context_.reset(get<spvc_context>(spvc_context_create));
    const auto parsed =
        get<spvc_parsed_ir>(spvc_context_parse_spirv, context_.get(), words.data(), words.size());
    compiler_ = get<spvc_compiler>(spvc_context_create_compiler, context_.get(), SPVC_BACKEND_NONE,
                                   parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP);
  }
  Reflector(const Words& words, const std::string& entry) : Reflector(words) {
    check(spvc_compiler_set_entry_point(compiler_, entry.c_str(), SpvExecutionModelGLCompute));
  }

  operator spvc_compiler() const { return compiler_; }
  spvc_type type(spvc_type_id id) const { return spvc_compiler_get_type_handle(compiler_, id); }

  /// Calls a function whose last parameter takes its result.
  template <class T>
  T get(auto function, auto... arguments) const {
    T result{};
    check(function(arguments..., &result));
    return result;
  }
  /// Calls a function whose last two parameters take an array and its length.
  template <class T>
  std::span<const T> list(auto function, auto... arguments) const {
    const T* first = nullptr;
    const auto count = get<std::size_t>(function, arguments..., &first);
    return {first, count};
  }
  std::span<const spvc_reflected_resource> resources(spvc_resources all,
                                                     spvc_resource_type kind) const {
    return list<spvc_reflected_resource>(spvc_resources_get_resource_list_for_type, all, kind);
  }
  spvc_resources resources_in_use() const {
    spvc_resources used = nullptr;
    check(spvc_compiler_create_shader_resources_for_active_variables(
        compiler_, &used, get<spvc_set>(spvc_compiler_get_active_interface_variables, compiler_)));
    return used;
  }

 private:
  struct Destroy {
    void operator()(spvc_context context) const { spvc_context_destroy(context); }
  };

  void check(spvc_result result) const {
    if (result == SPVC_SUCCESS) return;
    if (!context_) throw std::bad_alloc();
    throw UsageError(fmt::format("SPIRV-Cross cannot read it: {}",
                                 spvc_context_get_last_error_string(context_.get())));
  }

  std::unique_ptr<spvc_context_s, Destroy> context_;
  spvc_compiler compiler_ = nullptr;
};

Names names_from(std::vector<std::string> candidates) {
  std::erase(candidates, "");
  return {std::move(candidates)};
}

Scalar scalar_of(spvc_type type) {
  const std::uint32_t bytes = spvc_type_get_bit_width(type) / 8;
  switch (spvc_type_get_basetype(type)) {
    case SPVC_BASETYPE_BOOLEAN: return {Scalar::Kind::boolean, 4};
    case SPVC_BASETYPE_FP16:
    case SPVC_BASETYPE_FP32:
    case SPVC_BASETYPE_FP64: return {Scalar::Kind::real, bytes};
    case SPVC_BASETYPE_INT8:
    case SPVC_BASETYPE_INT16:
    case SPVC_BASETYPE_INT32:
    case SPVC_BASETYPE_INT64: return {Scalar::Kind::signed_integer, bytes};
    default: return {Scalar::Kind::unsigned_integer, bytes};
  }
}

void add_array_axes(const Reflector& reflector, spvc_type parent, unsigned member, Field& field) {
  const spvc_type type = reflector.type(spvc_type_get_member_type(parent, member));
  const unsigned dimensions = spvc_type_get_num_array_dimensions(type);
  if (dimensions == 0) return;
  std::uint64_t stride = reflector.get<unsigned>(spvc_compiler_type_struct_member_array_stride,
                                                 spvc_compiler{reflector}, parent, member);
  for (unsigned dimension = dimensions; dimension-- > 0;) {
    const std::uint64_t count = spvc_type_get_array_dimension(type, dimension);
    // Only the outermost stride is on offer; the inner arrays share it out.
    if (dimension + 1 < dimensions) stride /= std::max<std::uint64_t>(count, 1);
    if (!spvc_type_array_dimension_is_literal(type, dimension) || stride == 0)
      throw UsageError(fmt::format(
          "the length of '{}' cannot be worked out; make it a plain constant", field.name));
    field.axes.push_back({count, stride});
  }
}

void add_fields(const Reflector& reflector, spvc_type_id structure, const Field& outer,
                std::vector<Field>& fields) {
  const spvc_type parent = reflector.type(structure);
  for (unsigned member = 0; member < spvc_type_get_num_member_types(parent); ++member) {
    const std::string name = spvc_compiler_get_member_name(reflector, structure, member);
    const spvc_type type = reflector.type(spvc_type_get_member_type(parent, member));
    Field field = outer;
    field.name += name.empty() ? fmt::format("member{}", member) : name;
    field.offset +=
        spvc_compiler_get_member_decoration(reflector, structure, member, SpvDecorationOffset);
    if (spvc_type_get_storage_class(type) == SpvStorageClassPhysicalStorageBuffer)
      throw UsageError(
          fmt::format("'{}' is a buffer address; bind the buffer instead", field.name));
    add_array_axes(reflector, parent, member, field);
    if (spvc_type_get_basetype(type) == SPVC_BASETYPE_STRUCT) {
      field.name += '.';
      add_fields(reflector, spvc_type_get_base_type_id(type), field, fields);
      continue;
    }
    field.type = scalar_of(type);
    Field::Axis columns{spvc_type_get_columns(type), 0};
    Field::Axis rows{spvc_type_get_vector_size(type), field.type.bytes};
    if (columns.count > 1) {
      columns.stride = reflector.get<unsigned>(spvc_compiler_type_struct_member_matrix_stride,
                                               spvc_compiler{reflector}, parent, member);
      if (spvc_compiler_has_member_decoration(reflector, structure, member, SpvDecorationRowMajor))
        std::swap(columns.stride, rows.stride);
    }
    field.axes.insert(field.axes.end(), {columns, rows});
    fields.push_back(std::move(field));
    if (fields.size() > most_fields)
      throw UsageError(fmt::format("a block has over {} members; use arrays", most_fields));
  }
}

Layout layout_of(const Reflector& reflector, const spvc_reflected_resource& resource) {
  Layout layout;
  add_fields(reflector, resource.base_type_id, {}, layout.fields);
  layout.fixed_bytes =
      reflector.get<std::size_t>(spvc_compiler_get_declared_struct_size, spvc_compiler{reflector},
                                 reflector.type(resource.base_type_id));
  if (layout.fields.empty()) return layout;
  if (const Field::Axis& outermost = layout.fields.back().axes.front(); outermost.count == 0)
    layout.element_bytes = outermost.stride;
  return layout;
}

Block block_of(const Reflector& reflector, const spvc_reflected_resource& resource, bool uniform) {
  const Slot slot{spvc_compiler_get_decoration(reflector, resource.id, SpvDecorationDescriptorSet),
                  spvc_compiler_get_decoration(reflector, resource.id, SpvDecorationBinding),
                  uniform};
  const bool one_member =
      spvc_type_get_num_member_types(reflector.type(resource.base_type_id)) == 1;
  Block block{
      .names = names_from(
          {spvc_compiler_get_name(reflector, resource.id),
           one_member ? spvc_compiler_get_member_name(reflector, resource.base_type_id, 0) : "",
           spvc_compiler_get_name(reflector, resource.base_type_id),
           fmt::format("set{}_binding{}", slot.set, slot.binding)}),
      .slot = slot,
      .layout = layout_of(reflector, resource),
      .writable = !uniform};
  if (spvc_type_get_num_array_dimensions(reflector.type(resource.type_id)) > 0)
    throw UsageError(
        fmt::format("'{}' is an array of buffers; give each its own binding", block.names.best()));
  if (slot.binding > highest_binding)
    throw UsageError(fmt::format("'{}' has binding {}; use one up to {}", block.names.best(),
                                 slot.binding, highest_binding));
  for (const SpvDecoration decoration : reflector.list<SpvDecoration>(
           spvc_compiler_get_buffer_block_decorations, spvc_compiler{reflector}, resource.id)) {
    if (decoration == SpvDecorationNonWritable) block.writable = false;
    if (decoration == SpvDecorationNonReadable) block.readable = false;
  }
  return block;
}

/// Blocks with one binding are views of one buffer. The first in use gives it its layout.
void add_block(std::vector<Block>& blocks, Block block) {
  const auto place = [](const Block& each) { return std::pair(each.slot.set, each.slot.binding); };
  const auto same = std::ranges::lower_bound(blocks, place(block), {}, place);
  if (same == blocks.end() || place(*same) != place(block)) {
    blocks.insert(same, std::move(block));
    return;
  }
  if (!same->used) std::swap(*same, block);
  same->names.all.insert(same->names.all.end(), block.names.all.begin(), block.names.all.end());
  if (!block.used) return;
  if (same->slot.uniform != block.slot.uniform)
    throw UsageError(fmt::format(
        "'{}' and '{}' share a binding, but only one is a uniform buffer; give each its own",
        same->names.best(), block.names.best()));
  same->readable |= block.readable;
  same->writable |= block.writable;
}

void refuse_images(const Reflector& reflector, spvc_resources used) {
  for (const spvc_resource_type kind :
       {SPVC_RESOURCE_TYPE_STORAGE_IMAGE, SPVC_RESOURCE_TYPE_SAMPLED_IMAGE,
        SPVC_RESOURCE_TYPE_SEPARATE_IMAGE, SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS,
        SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE})
    if (const auto others = reflector.resources(used, kind); !others.empty())
      throw UsageError(fmt::format(
          "'{}' is not a buffer; vkbench binds storage and uniform buffers only", others[0].name));
}

}  // namespace

std::string choose_entry(const Words& words, const std::string& wanted) {
  const Reflector reflector(words);
  Names entries;
  for (const spvc_entry_point& entry :
       reflector.list<spvc_entry_point>(spvc_compiler_get_entry_points, spvc_compiler{reflector}))
    if (entry.execution_model == SpvExecutionModelGLCompute) entries.all.emplace_back(entry.name);
  if (entries.all.empty()) throw UsageError("it has no compute entry point; give a compute shader");
  if (wanted.empty() && entries.all.size() == 1) return entries.best();
  std::string name = wanted.empty() ? "main" : wanted;
  if (!entries.has(name))
    throw UsageError(fmt::format("it has no entry point '{}'; choose one of {}", name,
                                 fmt::join(entries.all, ", ")));
  return name;
}

std::vector<Constant> reflect_constants(const Words& words, const std::string& entry) {
  const Reflector reflector(words, entry);
  std::array<spvc_specialization_constant, 3> sides{};
  spvc_compiler_get_work_group_size_specialization_constants(reflector, &sides[0], &sides[1],
                                                             &sides[2]);
  std::vector<Constant> constants;
  for (const auto& [id, constant_id] : reflector.list<spvc_specialization_constant>(
           spvc_compiler_get_specialization_constants, spvc_compiler{reflector})) {
    std::vector<std::string> names{spvc_compiler_get_name(reflector, id)};
    for (std::size_t axis = 0; axis < sides.size(); ++axis)
      if (sides[axis].id == id) names.push_back(fmt::format("local_size_{}", "xyz"[axis]));
    names.push_back(fmt::format("id{}", constant_id));

    // glslang gives one id to several constants when it is also a side of the workgroup.
    if (const auto same = std::ranges::find(constants, constant_id, &Constant::id);
        same != constants.end()) {
      same->names.all.insert(same->names.all.end() - 1, names.begin(), names.end() - 1);
      std::erase(same->names.all, "");
      continue;
    }
    const spvc_constant value = spvc_compiler_get_constant_handle(reflector, id);
    const Scalar type = scalar_of(reflector.type(spvc_constant_get_type(value)));
    // The fp64 accessor is the only one that returns all 64 bits.
    const auto bits = std::bit_cast<std::uint64_t>(spvc_constant_get_scalar_fp64(value, 0, 0));
    const std::uint32_t spare = 64 - 8 * type.bytes;
    constants.push_back({names_from(std::move(names)), constant_id, type, bits << spare >> spare});
  }
  return constants;
}

Interface reflect_interface(const Words& words, const std::string& entry) {
  const Reflector reflector(words, entry);
  const spvc_compiler compiler = reflector;
  const auto all = reflector.get<spvc_resources>(spvc_compiler_create_shader_resources, compiler);
  const spvc_resources used = reflector.resources_in_use();
  refuse_images(reflector, used);

  Interface interface;
  for (const auto kind : {SPVC_RESOURCE_TYPE_STORAGE_BUFFER, SPVC_RESOURCE_TYPE_UNIFORM_BUFFER}) {
    const auto in_use = reflector.resources(used, kind);
    for (const spvc_reflected_resource& resource : reflector.resources(all, kind)) {
      Block block = block_of(reflector, resource, kind == SPVC_RESOURCE_TYPE_UNIFORM_BUFFER);
      block.used = std::ranges::count(in_use, resource.id, &spvc_reflected_resource::id) > 0;
      add_block(interface.blocks, std::move(block));
    }
  }
  // Of several entry points' blocks, the one in use comes last and wins.
  for (const spvc_resources resources : {all, used})
    for (const auto& resource : reflector.resources(resources, SPVC_RESOURCE_TYPE_PUSH_CONSTANT))
      interface.push = layout_of(reflector, resource);
  spvc_compiler_update_active_builtins(compiler);
  interface.reads_grid_size =
      spvc_compiler_has_active_builtin(compiler, SpvBuiltInNumWorkgroups, SpvStorageClassInput);
  return interface;
}

}  // namespace vkbench::spirv
