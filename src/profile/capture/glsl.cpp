#include "profile/capture/glsl.hpp"

#include <spirv_glsl.hpp>

#include "vkbench/error.hpp"

namespace vkbench::profile {
namespace {

/// A stripped member gets the name that a manifest gives it.
void name_members(spirv_cross::CompilerGLSL& compiler, spirv_cross::TypeID structure) {
  const spirv_cross::SPIRType& type = compiler.get_type(structure);
  for (std::uint32_t member = 0; member < type.member_types.size(); ++member) {
    if (!compiler.get_member_name(type.self, member).empty()) continue;
    compiler.set_member_name(type.self, member, "member" + std::to_string(member));
    name_members(compiler, type.member_types[member]);
  }
}

void name_resource(spirv_cross::CompilerGLSL& compiler, const spirv_cross::Resource& resource,
                   const std::string& name) {
  if (compiler.get_name(resource.id).empty()) compiler.set_name(resource.id, name);
  if (compiler.get_name(resource.base_type_id).empty())
    compiler.set_name(resource.base_type_id, name + "_block");
  name_members(compiler, resource.base_type_id);
}

}  // namespace

std::string to_glsl(const shader::Words& words, const std::string& entry) try {
  spirv_cross::CompilerGLSL compiler(words);
  spirv_cross::CompilerGLSL::Options options;
  options.version = 460;
  options.vulkan_semantics = true;
  compiler.set_common_options(options);
  compiler.set_entry_point(entry, spv::ExecutionModelGLCompute);

  const spirv_cross::ShaderResources all = compiler.get_shader_resources();
  for (const spirv_cross::Resource& push : all.push_constant_buffers)
    name_resource(compiler, push, "push");
  for (const auto* kind : {&all.storage_buffers, &all.uniform_buffers, &all.storage_images,
                           &all.sampled_images, &all.separate_images, &all.separate_samplers})
    for (const spirv_cross::Resource& each : *kind)
      name_resource(
          compiler, each,
          "binding" + std::to_string(compiler.get_decoration(each.id, spv::DecorationBinding)));
  for (const spirv_cross::SpecializationConstant& constant :
       compiler.get_specialization_constants())
    if (compiler.get_name(constant.id).empty())
      compiler.set_name(constant.id, "id" + std::to_string(constant.constant_id));
  return compiler.compile();
} catch (const std::exception& error) {
  throw Unsupported(error.what());
}

}  // namespace vkbench::profile
