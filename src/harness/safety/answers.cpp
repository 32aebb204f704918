#include "harness/safety/answers.hpp"

#include "harness/execute/host_storage.hpp"
#include "harness/verify/inspection.hpp"
#include "harness/verify/start.hpp"

namespace vkbench::harness {

Outputs outputs_of(const program::Program& program, const interpreter::Report& report) {
  Outputs outputs;
  for (std::uint32_t index = 0; index < program.resources.size(); ++index)
    if (program.resources[index].role == program::Resource::Role::output)
      report.read(index, 0, outputs.emplace_back(program.resources[index].bytes()));
  return outputs;
}

Judgement judge_answer(const program::Program& program, const interpreter::Report& report) {
  std::vector<HeldResource> held;
  std::vector<Data::Content> answers;
  for (const program::Resource& resource : program.resources) {
    const auto storage = std::make_shared<HostStorage>(resource.bytes() + 2 * program::guard_bytes);
    held.emplace_back(resource, held.size(), storage).mend();
    if (resource.answer) answers.push_back(resource.answer->expected.load());
  }
  write_start(held, {});
  for (std::uint32_t index = 0; index < held.size(); ++index)
    if (program.resources[index].addresses.empty())
      held[index].edit_in_chunks(std::bind_front(report.read, index));
  Inspection inspection = inspect(held, {.full_account = true});
  if (!inspection.cause.empty()) inspection.fault += ". " + inspection.cause;
  inspection.check.outputs = program.output_terms;
  return {std::move(inspection.fault), std::move(inspection.check)};
}

}  // namespace vkbench::harness
