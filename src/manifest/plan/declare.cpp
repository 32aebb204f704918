#include "manifest/plan/declare.hpp"

#include <map>

namespace vkbench::manifest {

void declare_passes(Bench& bench, const Passes& passes, const DeclareOutput& declare_output) {
  std::map<std::string, Buffer> declared;
  for (const PlannedBuffer& planned : passes.buffers) {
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
  for (const Launch& launch : passes.launches) {
    Dispatch dispatch{.shader = spirv::shader_of(launch.kernel),
                      .groups = launch.grid[0] * launch.grid[1] * launch.grid[2],
                      .push = launch.push,
                      .grid = launch.grid};
    for (const std::string& name : launch.buffers) dispatch.buffers.push_back(declared.at(name));
    if (passes.launches.size() > 1) bench.commands().pass(launch.pass);
    bench.commands().dispatch(std::move(dispatch));
  }
}

}  // namespace vkbench::manifest
