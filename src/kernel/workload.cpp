#include "kernel/workload.hpp"

#include <map>

namespace vkbench::kernel {

void declare_program(Bench& bench, const Program& program, const DeclareOutput& declare_output) {
  std::map<std::string, Buffer> declared;
  for (const PlannedBuffer& planned : program.buffers) {
    Buffer& buffer = declared[planned.name];
    if (planned.role == Workload::Role::output)
      buffer = declare_output(planned);
    else if (!planned.content)
      buffer = bench.scratch(planned.size);
    else if (planned.role == Workload::Role::input)
      buffer = bench.input(*planned.content);
    else
      buffer = bench.scratch(*planned.content);
    bench.name(buffer, planned.name);
  }
  for (const Launch& launch : program.launches) {
    Dispatch dispatch{.shader = spirv::shader_for(launch.kernel, bench.device()),
                      .groups = launch.grid[0] * launch.grid[1] * launch.grid[2],
                      .push = launch.push,
                      .grid = launch.grid};
    for (const std::string& name : launch.buffers) dispatch.buffers.push_back(declared.at(name));
    if (program.launches.size() > 1) bench.commands().pass(launch.pass);
    bench.commands().dispatch(std::move(dispatch));
  }
}

}  // namespace vkbench::kernel
