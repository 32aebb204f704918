#include "harness/execute/job.hpp"

#include "harness/verify/poison.hpp"

namespace vkbench::harness {

Job::Job(const program::Program& program, const Allocate& allocate) {
  resources_.reserve(program.resources.size());
  for (const program::Resource& resource : program.resources)
    resources_.emplace_back(resource, resources_.size(), std::visit(allocate, resource.type));
  // After the inputs, which the references read.
  for (const program::Resource& resource : program.resources)
    if (resource.answer) answers_.push_back(resource.answer->expected.load());
  poison(resources_);
}

}  // namespace vkbench::harness
