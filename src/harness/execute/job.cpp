#include "harness/execute/job.hpp"

namespace vkbench::harness {

Job::Job(const program::Program& program, const Hold& hold) {
  resources_.reserve(program.resources.size());
  for (const program::Resource& resource : program.resources) {
    const Data::Content made_once = resource.initial ? resource.initial->load() : nullptr;
    resources_.push_back(hold(resource, resources_.size()));
  }
  // After the inputs, which the references read.
  for (const program::Resource& resource : program.resources) {
    if (!resource.answer) continue;
    answers_.push_back(resource.answer->expected.load());
    if (resource.answer->poison) answers_.push_back(resource.answer->poison->load());
  }
}

HeldResource Job::hold_in(std::shared_ptr<Storage> storage, const program::Resource& resource,
                          std::size_t index) {
  HeldResource held(resource, index, std::move(storage));
  held.mend();
  return held;
}

void Job::mend() {
  for (const HeldResource& resource : resources_) resource.mend();
}

}  // namespace vkbench::harness
