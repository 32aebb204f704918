#include "manifest/verify/reference.hpp"

namespace vkbench::manifest {

class ReferenceRun::Computation {
 public:
  Computation(Passes passes, ComputeOutputs compute)
      : passes_(std::move(passes)), compute_(std::move(compute)) {}

  const Passes& passes() const { return passes_; }
  std::vector<bool>& unwritten(const std::string& output) { return unwritten_[output]; }

  /// One run serves every output. Each is handed over, so that nothing large stays here.
  void deliver(const std::string& output, std::span<std::byte> bytes) {
    if (failure_) throw UsageError(*failure_);
    try {
      if (!waiting_.contains(output)) waiting_.merge(compute_(passes_));
    } catch (const UsageError& error) {
      failure_ = error;  // It may have taken the whole time-out, which is not spent again
      throw;
    }
    const Computed& computed = waiting_.at(output);
    std::ranges::copy(computed.bytes, bytes.begin());
    unwritten_[output] = computed.unwritten;
    // Another run could put the elements in another order than those of the outputs beside them.
    if (!std::ranges::find(passes_.resources, output, &PlannedResource::name)
             ->check.leeway.order_group)
      waiting_.erase(output);
  }

 private:
  Passes passes_;
  ComputeOutputs compute_;
  std::optional<UsageError> failure_;
  std::map<std::string, Computed> waiting_;
  std::map<std::string, std::vector<bool>> unwritten_;
};

ReferenceRun::ReferenceRun(Passes passes, ComputeOutputs compute)
    : computation_(std::make_shared<Computation>(std::move(passes), std::move(compute))) {
  for (const PlannedResource& each : computation_->passes().resources) {
    if (!each.is_output()) continue;
    answers_.emplace(
        each.name,
        Answer{Data(each.size(), std::bind_front(&Computation::deliver, computation_, each.name)),
               {computation_, &computation_->unwritten(each.name)}});
  }
}

const Passes& ReferenceRun::passes() const { return computation_->passes(); }

}  // namespace vkbench::manifest
