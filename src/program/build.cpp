#include "program/build.hpp"

#include <fmt/format.h>

#include <ranges>
#include <utility>

#include "base/names.hpp"
#include "program/limits.hpp"
#include "program/slicing.hpp"
#include "shader/module.hpp"

namespace vkbench::program {
namespace {

/// Workgroups in each row, when a line of them passes the device's limit. group.glsl expects it.
constexpr std::uint64_t folded_row = 65535;

constexpr const char* both_kinds =
    "the case has both commands and a CPU kernel; give it one or the other";

DeviceWork& device_work_of(Program& program) {
  if (program.device_work() == nullptr) throw MalformedCase(both_kinds);
  return std::get<DeviceWork>(program.work);
}

Buffer declared(Buffer buffer, const Program& program) {
  if (buffer.index >= program.resources.size())
    throw MalformedCase(
        "a command uses a buffer that the case did not declare; get it from the Bench");
  return buffer;
}

PipelineKey key_of(const vkbench::Dispatch& dispatch, std::span<const Binding> more) {
  const Shader& shader = dispatch.shader;
  if (shader.spirv.empty()) throw MalformedCase("a dispatch has no shader; give it one");
  PipelineKey key{.code = shader.spirv.data(),
                  .code_words = shader.spirv.size(),
                  .entry = shader.kernel ? shader.kernel->entry : "main",
                  .push_bytes = static_cast<std::uint32_t>(std::span(dispatch.push).size_bytes()),
                  .subgroup_size = dispatch.subgroup_size};
  if (dispatch.workgroup_size != 0) key.constants[0] = dispatch.workgroup_size;
  for (std::uint32_t index = 0; index < dispatch.constants.size(); ++index)
    key.constants[index + 1] = dispatch.constants[index];
  for (std::uint32_t index = 0; index < dispatch.buffers.size(); ++index)
    key.slots.push_back({.binding = index});
  for (const auto& [set, number, type, descriptors] : more)
    key.slots.push_back({set, number, type, static_cast<std::uint32_t>(descriptors.size())});
  return key;
}

/// Reflecting a shader is slow, so this takes an earlier step's pipeline if it can.
std::shared_ptr<const Pipeline> pipeline_of(const Shader& shader, const PipelineKey& key,
                                            std::span<const Step> earlier = {}) {
  for (const Step& step : std::views::reverse(earlier))
    if (const auto* known = std::get_if<Dispatch>(&step.command);
        known != nullptr && known->pipeline->key == key)
      return known->pipeline;
  return std::make_shared<Pipeline>(
      Pipeline{key, std::string(shader.name),
               shader.kernel ? shader.kernel->needs
                             : shader::find_needs(shader.spirv, key.entry, key.constants),
               shader.kernel});
}

Extent grid_of(const vkbench::Dispatch& dispatch, const DeviceInfo& device) {
  if (dispatch.grid) return *dispatch.grid;
  if (dispatch.shader.addressing != Addressing::group_index ||
      dispatch.groups <= device.limits.workgroup_count[0])
    return {dispatch.groups, 1, 1};
  return {folded_row, ceil_div(dispatch.groups, folded_row), 1};
}

BufferType& buffer_at(std::uint32_t index, Program& program) {
  return std::get<BufferType>(program.resources.at(index).type);
}

bool does_nothing(const Step& step) { return work_units(step) == 0; }

}  // namespace

Shader shader_of(std::shared_ptr<const shader::Kernel> kernel) {
  return {kernel->name, kernel->words,
          kernel->interface.reads_grid_size ? Addressing::whole_grid : Addressing::workgroup_id,
          std::move(kernel)};
}

Program build(const Prepare& prepare, const DeviceInfo& device, Bench::FitsInRegisters fits) {
  Program program;
  Bench bench(program, device, std::move(fits));
  if (prepare) prepare(bench);
  // An address may be that of a buffer that was declared later.
  for (const Resource& resource : program.resources)
    for (const AddressSlot& slot : resource.addresses)
      buffer_at(slot.resource, program).addressed = true;
  if (auto* work = std::get_if<DeviceWork>(&program.work)) {
    if (std::ranges::all_of(work->steps, does_nothing))
      throw MalformedCase("the case has no work; give it a command or a CPU kernel");
    if (std::ranges::all_of(work->twin, does_nothing)) work->twin.clear();
  }
  return program;
}

}  // namespace vkbench::program

namespace vkbench {

std::vector<program::Step>& Commands::steps() {
  program::DeviceWork& work = program::device_work_of(*program_);
  return is_twin_ ? work.twin : work.steps;
}

void Commands::dispatch(const Dispatch& dispatch, Order order) {
  this->dispatch(dispatch, {}, order);
}

void Commands::dispatch(const Dispatch& dispatch, const program::Bindings& more, Order order) {
  program::Dispatch step{.pipeline = program::pipeline_of(
                             dispatch.shader, program::key_of(dispatch, more.bindings), steps()),
                         .push = dispatch.push,
                         .grid = program::grid_of(dispatch, *device_),
                         .push_addresses = more.push_addresses,
                         .indirect = more.indirect};
  step.groups = dispatch.grid ? step.groups_in_grid() : dispatch.groups;
  // A user's module may have other entry points, so its addressing is more exact than its needs.
  step.divisible = dispatch.shader.addressing != Addressing::whole_grid &&
                   (step.pipeline->kernel != nullptr || !step.pipeline->needs.declares_grid_size);
  for (const Buffer& buffer : dispatch.buffers)
    step.descriptors.emplace_back(program::declared(buffer, *program_));
  for (const program::Binding& binding : more.bindings)
    std::ranges::copy(binding.descriptors, std::back_inserter(step.descriptors));
  for (const program::AddressSlot& slot : more.push_addresses)
    program::buffer_at(slot.resource, *program_).addressed = true;
  if (more.indirect) program::buffer_at(more.indirect->index, *program_).holds_grid = true;
  steps().push_back({std::move(step), order, std::exchange(next_pass_, {})});
}

void Commands::copy(Buffer from, Buffer to) {
  steps().push_back({.command = program::Copy{program::declared(from, *program_),
                                              program::declared(to, *program_)},
                     .pass = std::exchange(next_pass_, {})});
}

void Commands::fill(Buffer buffer, std::uint32_t word) {
  steps().push_back({.command = program::Fill{program::declared(buffer, *program_), word},
                     .pass = std::exchange(next_pass_, {})});
}

Bench::Bench(program::Program& program, const DeviceInfo& device, FitsInRegisters fits)
    : commands_(program, device, false), twin_(program, device, true), fits_(std::move(fits)) {}

bool Bench::suits(const Dispatch& dispatch) const {
  const auto pipeline = program::pipeline_of(dispatch.shader, program::key_of(dispatch, {}));
  return !program::find_shortfall(pipeline->needs, device()) && (!fits_ || fits_(*pipeline));
}

std::optional<std::uint32_t> Bench::setting(const std::string& name) const {
  const auto found = settings_.find(name);
  return found == settings_.end() ? std::nullopt : std::optional(found->second);
}

Buffer Bench::input(Data data, Memory memory) {
  return add({.type = program::BufferType{data.size(), memory},
              .role = program::Resource::Role::input,
              .initial = std::move(data)});
}

Buffer Bench::output(Output output) {
  return add({.type = program::BufferType{output.expected.size(), output.memory},
              .role = program::Resource::Role::output,
              .initial = output.in_place,
              .answer = std::move(output)});
}

Buffer Bench::scratch(std::uint64_t size) { return add({program::BufferType{size}}); }

Buffer Bench::state(Data initial) {
  return add({.type = program::BufferType{initial.size()},
              .role = program::Resource::Role::state,
              .initial = std::move(initial)});
}

Buffer Bench::add(program::Resource resource) {
  const Buffer buffer{static_cast<std::uint32_t>(program().resources.size()), 0, resource.bytes()};
  if (resource.description.empty())
    resource.description = fmt::format("buffer {} ({})", buffer.index, name_of(resource.role));
  program().resources.push_back(std::move(resource));
  return buffer;
}

void Bench::name(Buffer buffer, std::string_view name) {
  program::Resource& resource = program().resources.at(buffer.index);
  resource.description = fmt::format("{} '{}'", name_of(resource.role), name);
}

void Bench::show_memory(Buffer buffer, std::string name) {
  program().resources.at(buffer.index).shown_as = std::move(name);
}

void Bench::on_cpu(HostKernel kernel) {
  if (program().device_work() != nullptr && !commands_.steps().empty())
    throw program::MalformedCase(program::both_kinds);
  program().work = std::move(kernel);
}

void Bench::time_host_copies() { program::device_work_of(program()).host_copies = true; }

void Bench::note(std::string text) { program().note = std::move(text); }

void Bench::warn(std::string text) { program().warnings.push_back(std::move(text)); }

}  // namespace vkbench
