#include "vkbench/bench.hpp"

namespace vkbench {

using Role = Workload::Role;

Buffer Bench::input(Data data, Memory memory) {
  const std::uint64_t size = data.size();
  return declare({.role = Role::input, .size = size, .memory = memory, .initial = std::move(data)});
}

Buffer Bench::output(Output output) {
  Workload::Declaration declaration{.role = Role::output,
                                    .size = output.expected.size(),
                                    .memory = output.memory,
                                    .initial = output.in_place};
  declaration.output = std::move(output);
  return declare(std::move(declaration));
}

Buffer Bench::unverified_output(std::uint64_t size, std::optional<Data> in_place) {
  return declare({.role = Role::output, .size = size, .initial = std::move(in_place)});
}

Buffer Bench::scratch(std::uint64_t size) { return declare({.role = Role::scratch, .size = size}); }

Buffer Bench::scratch(Data initial) {
  const std::uint64_t size = initial.size();
  return declare({.role = Role::scratch, .size = size, .initial = std::move(initial)});
}

Buffer Bench::state(Data initial) {
  const std::uint64_t size = initial.size();
  return declare({.role = Role::state, .size = size, .initial = std::move(initial)});
}

Buffer Bench::declare(Workload::Declaration declaration) {
  const Buffer buffer{.index = static_cast<std::uint32_t>(workload_.buffers.size()),
                      .size = declaration.size};
  workload_.buffers.push_back(std::move(declaration));
  return buffer;
}

}  // namespace vkbench
