#include "shader/module.hpp"

#include <fmt/core.h>

#include "os/activity.hpp"
#include "shader/tools.hpp"
#include "vkbench/error.hpp"

namespace vkbench::shader {
namespace {

void require_sizes(const Needs& needs) {
  if (!needs.unsized.empty())
    throw UsageError(fmt::format("the size of {} cannot be worked out; use a simpler expression",
                                 needs.unsized));
  if (std::ranges::count(needs.workgroup, 0) > 0)
    throw UsageError("a side of its workgroup is 0; each must be 1 or more");
}

bool indexes_descriptors(const Binding& binding) {
  return binding.array_length && binding.access.indexes_dynamically;
}

/// Compilers leave these capabilities out, though a device must have their features. An index that
/// is a constant once calls are inlined does not count, since drivers inline them.
void add_indexing_needs(const Words& settled, Kernel& kernel) {
  if (std::ranges::none_of(kernel.interface.bindings, indexes_descriptors)) return;
  const Words inlined = with_calls_inlined(settled);
  const Interface interface = reflect_interface(Index(inlined), kernel.entry);
  Needs& needs = kernel.needs;
  constexpr std::array by_type{SpvCapabilitySampledImageArrayDynamicIndexing,
                               SpvCapabilitySampledImageArrayDynamicIndexing,
                               SpvCapabilitySampledImageArrayDynamicIndexing,
                               SpvCapabilityStorageImageArrayDynamicIndexing,
                               SpvCapabilityUniformTexelBufferArrayDynamicIndexing,
                               SpvCapabilityStorageTexelBufferArrayDynamicIndexing,
                               SpvCapabilityUniformBufferArrayDynamicIndexing,
                               SpvCapabilityStorageBufferArrayDynamicIndexing};
  for (const Binding& binding : interface.bindings)
    if (indexes_descriptors(binding))
      needs.capabilities.insert(needs.capabilities.begin(),
                                by_type.at(static_cast<std::size_t>(binding.type)));
}

/// Blocks of shared memory all start at the same byte, and their own offsets give their sizes.
void add_explicit_layout_needs(const Words& settled, Needs& needs) {
  if (std::ranges::count(needs.capabilities, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR) == 0)
    return;
  const Index index(settled);
  std::uint64_t bytes = 0;
  for (const Instruction& each : index.instructions()) {
    if (each.opcode != SpvOpVariable || each.operands[0] != SpvStorageClassWorkgroup) continue;
    if (const std::uint32_t type = index[each.type].operands[1];
        index.decoration(type, SpvDecorationBlock))
      bytes = std::max(bytes, layout_of(index, type).fixed_bytes);
  }
  if (bytes > 0) needs.shared_bytes = needs.padded_shared_bytes = bytes;
  if (!validation_error(settled, {.in_shared_memory = false}).empty())
    needs.usages.push_back(Usage::scalar_shared_layout);
}

bool names_nothing(const Index& index) {
  return std::ranges::none_of(index.instructions(), [&](const Instruction& each) {
    return each.opcode == SpvOpMemberName ||
           (each.opcode == SpvOpName && index[each.operands[0]].opcode == SpvOpVariable);
  });
}

bool has_open_descriptor_array(const Index& index) {
  return std::ranges::any_of(index.instructions(), [&](const Instruction& each) {
    return each.opcode == SpvOpVariable &&
           index[index[each.type].operands[1]].opcode == SpvOpTypeRuntimeArray;
  });
}

/// glslang takes an array of buffer addresses for one of descriptors, which fewer devices allow.
Words without_needless_capability(const Words& words) {
  bool is_declared = false;
  bool needs_extension = false;
  for_each_instruction(words, [&](std::uint32_t opcode, Operands operands) {
    if (opcode != SpvOpCapability || operands[0] < SpvCapabilityShaderNonUniform ||
        operands[0] > SpvCapabilityStorageTexelBufferArrayNonUniformIndexing)
      return;
    (operands[0] == SpvCapabilityRuntimeDescriptorArray ? is_declared : needs_extension) = true;
  });
  if (!is_declared || has_open_descriptor_array(Index(words))) return words;
  return without_instructions(words, [&](std::uint32_t opcode, Operands operands) {
    if (opcode == SpvOpCapability) return operands[0] == SpvCapabilityRuntimeDescriptorArray;
    return opcode == SpvOpExtension && !needs_extension &&
           text_of(operands) == "SPV_EXT_descriptor_indexing";
  });
}

template <class Body>
auto naming_file(const std::filesystem::path& path, Body body) {
  const os::Watched watched = watch_compiling(path);
  try {
    return body();
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("'{}': {}", path.string(), error.what()));
  }
}

}  // namespace

Module::Module(std::filesystem::path path, const SourceOptions& options) : path_(std::move(path)) {
  Code code = load_code(path_, options);
  includes_ = std::move(code.includes);
  is_eager_ = code.is_eager;
  naming_file(path_, [&] {
    Words valid = checked(std::move(code.words));
    words_ = without_needless_capability(valid);
    with_lines_ =
        std::make_shared<Words>(std::move(code.with_lines.empty() ? valid : code.with_lines));
    const Index index(words_);
    const std::vector<std::string> entries = entry_points(index);
    // Some compilers call whichever one they were asked for main.
    const bool is_chosen = !options.command.empty() && entries == std::vector<std::string>{"main"};
    entry_ = choose_entry(entries, is_chosen ? "" : options.entry);
    constants_ = reflect_constants(index, entry_);
    is_stripped_ = names_nothing(index);
  });
}

std::shared_ptr<const Kernel> Module::specialise(const ConstantValues& values) const {
  std::map<std::uint32_t, Words> patterns;
  for (const auto& [id, bits] : values) {
    patterns[id] = {static_cast<std::uint32_t>(bits)};
    if (std::ranges::find(constants_, id, &Constant::id)->type.bytes == 8)
      patterns[id].push_back(static_cast<std::uint32_t>(bits >> 32));
  }
  auto kernel = std::make_shared<Kernel>();
  kernel->name = path_.filename().string() + (entry_ == "main" ? "" : ':' + entry_);
  kernel->entry = entry_;
  kernel->includes = includes_;
  kernel->file = path_.string();
  kernel->with_lines = with_lines_;
  kernel->constants = values;
  kernel->is_eager = is_eager_;
  kernel->is_stripped = is_stripped_;
  naming_file(path_, [&] {
    kernel->words = values.empty() ? words_ : with_constant_defaults(words_, patterns);
    // Sizes are read from this copy. The driver gets the shader as it was written.
    const Words settled = with_constants_settled(kernel->words);
    if (const std::string error = validation_error(settled); !error.empty())
      throw UsageError("its specialisation constants make it invalid: " + error);
    kernel->interface = reflect_interface(Index(settled), entry_);
    kernel->needs = find_needs(without_dead_variables(settled), entry_);
    require_sizes(kernel->needs);
    add_indexing_needs(settled, *kernel);
    if (!validation_error(settled, {.in_buffers = false}).empty())
      kernel->needs.usages.push_back(Usage::scalar_block_layout);
    add_explicit_layout_needs(settled, kernel->needs);
  });
  return kernel;
}

std::vector<std::string> entry_points(const std::filesystem::path& path,
                                      const SourceOptions& options) {
  if (std::optional<std::vector<std::string>> written = entries_in_source(path, options))
    return *std::move(written);
  const Words words = load_code(path, options).words;
  return naming_file(path, [&] { return entry_points(Index(checked(words))); });
}

}  // namespace vkbench::shader
