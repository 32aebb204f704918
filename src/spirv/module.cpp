#include "spirv/module.hpp"

#include <fmt/core.h>

#include <cstring>
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>

#include "core/activity.hpp"
#include "core/files.hpp"
#include "vkbench/error.hpp"

namespace vkbench::spirv {
namespace {

/// The oldest Vulkan that takes a module of this version.
spv_target_env environment_for(const Words& words) {
  const std::uint32_t version = words.size() > 1 ? words[1] : 0;
  if (version <= 0x10300) return SPV_ENV_VULKAN_1_1;
  return version <= 0x10500 ? SPV_ENV_VULKAN_1_2 : SPV_ENV_VULKAN_1_3;
}

spvtools::MessageConsumer keep_first_error(std::string& error) {
  return [&error](spv_message_level_t level, const char* /*source*/,
                  const spv_position_t& /*position*/, const char* message) {
    if (level <= SPV_MSG_ERROR && error.empty()) error = message;
  };
}

/// Empty if the module is valid.
std::string validation_error(const Words& words, bool scalar_layout) {
  std::string error;
  spvtools::SpirvTools tools(environment_for(words));
  tools.SetMessageConsumer(keep_first_error(error));
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(scalar_layout);
  options.SetAllowLocalSizeId(true);
  if (tools.Validate(words.data(), words.size(), options)) return {};
  return error.empty() ? "the validator gave no reason" : error;
}

void require_valid(const Words& words, std::string_view fault) {
  if (const std::string error = validation_error(words, true); !error.empty())
    throw UsageError(fmt::format("{}: {}", fault, error));
}

template <class... Passes>
Words transformed(const Words& words, Passes... passes) {
  std::string error;
  spvtools::Optimizer optimizer(environment_for(words));
  optimizer.SetMessageConsumer(keep_first_error(error));
  (optimizer.RegisterPass(std::move(passes)), ...);
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Words result;
  if (!optimizer.Run(words.data(), words.size(), &result, options))
    throw UsageError("its constants cannot be set: " + error);
  return result;
}

Words read_words(const std::filesystem::path& path, const GlslOptions& options) {
  const std::string content = read_file(path, largest_shader_bytes);
  constexpr std::string_view magic = "\x03\x02\x23\x07";
  if (!content.starts_with(magic) && path.extension() != ".spv") return compile_glsl(path, options);
  if (content.empty() || content.size() % sizeof(std::uint32_t) != 0 || !content.starts_with(magic))
    throw UsageError(fmt::format(
        "'{}' is not whole, little-endian SPIR-V; compile it again with `glslangValidator -V`",
        path.string()));
  Words words(content.size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), content.data(), content.size());
  return words;
}

void require_sizes(const Needs& needs) {
  if (!needs.unsized.empty())
    throw UsageError(fmt::format("the size of {} cannot be worked out; use a simpler expression",
                                 needs.unsized));
  if (std::ranges::count(needs.workgroup, 0) > 0)
    throw UsageError("a side of its workgroup is 0; each must be 1 or more");
}

Watched watch_compiling(const std::filesystem::path& path) {
  return {Outsider::shader_compiler, fmt::format("compiling '{}'", path.string())};
}

template <class Body>
auto naming_file(const std::filesystem::path& path, Body body) {
  try {
    return body();
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("'{}': {}", path.string(), error.what()));
  }
}

}  // namespace

Module::Module(std::filesystem::path path, const std::string& entry, const GlslOptions& options)
    : path_(std::move(path)) {
  const Watched watched = watch_compiling(path_);
  words_ = read_words(path_, options);
  naming_file(path_, [&] {
    require_valid(words_, "it is not valid SPIR-V for Vulkan");
    entry_ = choose_entry(words_, entry);
    constants_ = reflect_constants(words_, entry_);
  });
}

std::shared_ptr<const Kernel> Module::specialise(const Values& values) const {
  const Watched watched = watch_compiling(path_);
  std::unordered_map<std::uint32_t, Words> patterns;
  for (const auto& [id, bits] : values) {
    patterns[id] = {static_cast<std::uint32_t>(bits)};
    if (std::ranges::find(constants_, id, &Constant::id)->type.bytes == 8)
      patterns[id].push_back(static_cast<std::uint32_t>(bits >> 32));
  }
  auto kernel = std::make_shared<Kernel>();
  kernel->name = path_.filename().string() + (entry_ == "main" ? "" : ':' + entry_);
  kernel->entry = entry_;
  naming_file(path_, [&] {
    kernel->words =
        values.empty()
            ? words_
            : transformed(words_, spvtools::CreateSetSpecConstantDefaultValuePass(patterns));
    // Sizes are read from this copy. The driver gets the shader as it was written.
    const Words settled = transformed(kernel->words, spvtools::CreateFreezeSpecConstantValuePass(),
                                      spvtools::CreateFoldSpecConstantOpAndCompositePass());
    require_valid(settled, "its specialisation constants make it invalid");
    kernel->interface = reflect_interface(settled, entry_);
    kernel->needs =
        find_needs(transformed(settled, spvtools::CreateDeadVariableEliminationPass()), entry_);
    require_sizes(kernel->needs);
    if (!validation_error(settled, false).empty())
      kernel->needs.usages.push_back(Usage::scalar_block_layout);
  });
  for (const Block& block : kernel->interface.blocks)
    if (block.used) kernel->slots.push_back(block.slot);
  return kernel;
}

Shader shader_of(const std::shared_ptr<const Kernel>& kernel) {
  return {.name = kernel->name,
          .spirv = kernel->words,
          .addressing =
              kernel->interface.reads_grid_size ? Addressing::whole_grid : Addressing::workgroup_id,
          .entry = kernel->entry.c_str(),
          .slots = kernel->slots,
          .owner = kernel,
          .needs = &kernel->needs};
}

}  // namespace vkbench::spirv
