#include "harness/identity.hpp"

#include <zlib.h>

#include <set>

namespace vkbench::harness {

CaseWork work_of(const Case& definition, const program::Program& program) {
  using Role = program::Resource::Role;
  CaseWork work{.moved_bytes = definition.bytes,
                .items = definition.items,
                .operations = definition.arithmetic_operations};
  for (const program::Resource& resource : program.resources) {
    if (resource.role == Role::input) work.input_bytes += resource.bytes();
    if (resource.role == Role::output) work.output_bytes += resource.bytes();
  }
  return work;
}

std::optional<std::uint32_t> shader_hash_of(const program::Program& program) {
  if (program.device_work() == nullptr) return std::nullopt;
  uLong hash = 0;
  const auto add = [&](const auto& values) {
    const auto bytes = view_as<Bytef>(std::as_bytes(std::span(values)));
    hash = crc32_z(hash, bytes.data(), bytes.size());
  };
  std::set<const program::Pipeline*> seen;
  for (const program::Step& step : program.device_work()->steps) {
    const auto* dispatch = std::get_if<program::Dispatch>(&step.command);
    if (dispatch == nullptr || !seen.insert(dispatch->pipeline.get()).second) continue;
    const program::PipelineKey& key = dispatch->pipeline->key;
    add(std::span(key.code, key.code_words));
    add(key.entry);
    for (const auto& [id, value] : key.constants) add(std::array<std::uint64_t, 2>{id, value});
    if (key.subgroup_size != 0) add(std::array{key.subgroup_size});
  }
  return seen.empty() ? std::nullopt : std::optional(static_cast<std::uint32_t>(hash));
}

}  // namespace vkbench::harness
