#include "manifest/verify/reference.hpp"

#include <fmt/core.h>

#include "core/reals.hpp"
#include "manifest/plan/declare.hpp"

namespace vkbench::manifest {

class ReferenceRun::Computation {
 public:
  Computation(Passes passes, Tolerance tolerance, DeviceInfo device, RunOnce run)
      : passes_(std::move(passes)),
        tolerance_(tolerance),
        device_(std::move(device)),
        run_(std::move(run)) {}

  const Passes& passes() const { return passes_; }
  std::vector<bool>& unwritten(const std::string& output) { return unwritten_[output]; }

  /// One run serves every output. Each is handed over, so that nothing large stays here.
  void deliver(const std::string& output, std::span<std::byte> bytes) {
    if (!waiting_.contains(output)) compute();
    std::ranges::copy(waiting_.extract(output).mapped(), bytes.begin());
  }

 private:
  // With no content, an output starts as each of these in turn. A byte that keeps both is
  // unwritten.
  static constexpr std::byte first_mark{0xa5};
  static constexpr std::byte second_mark{0x5a};

  std::map<std::string, Bytes> run_on(std::byte mark) const {
    std::vector<std::string> names;
    std::vector<Bytes> outputs = run_(device_, [&](Bench& bench) {
      declare_passes(bench, passes_, [&](const PlannedBuffer& buffer) {
        names.push_back(buffer.name);
        const Data marks(buffer.size, [mark](auto bytes) { std::ranges::fill(bytes, mark); });
        return bench.unverified_output(buffer.size, buffer.content.value_or(marks));
      });
    });
    std::map<std::string, Bytes> named;
    for (std::size_t index = 0; index < names.size(); ++index)
      named[names[index]] = std::move(outputs[index]);
    return named;
  }

  void compute() {
    std::map<std::string, Bytes> first = run_on(first_mark);
    std::map<std::string, Bytes> second = run_on(second_mark);
    for (const PlannedBuffer& buffer : passes_.buffers) {
      if (buffer.role != Workload::Role::output || buffer.expected) continue;
      reconcile(buffer, first[buffer.name], second[buffer.name]);
      waiting_[buffer.name] = std::move(first[buffer.name]);
    }
  }

  void reconcile(const PlannedBuffer& buffer, const Bytes& first, Bytes& second) {
    std::vector<bool>& unwritten = unwritten_[buffer.name];
    if (std::memcmp(first.data(), second.data(), first.size()) == 0) return;
    for (std::size_t at = 0; !buffer.content && at < first.size(); ++at) {
      if (first[at] != first_mark || second[at] != second_mark) continue;
      unwritten.resize(first.size());
      unwritten[at] = true;
      second[at] = first_mark;
    }
    forgive(tolerance_, real_map(buffer), 0, first, second);
    if (const auto differing = std::ranges::mismatch(first, second).in1; differing != first.end())
      throw UsageError(fmt::format(
          "two runs of the reference differ in '{}', first at byte {}. If it reads that buffer "
          "before writing it, give the buffer `fill = 0`; if it adds reals in no fixed order, give "
          "a tolerance; otherwise look for a race",
          buffer.name, differing - first.begin()));
  }

  Passes passes_;
  Tolerance tolerance_;
  DeviceInfo device_;
  RunOnce run_;
  std::map<std::string, Bytes> waiting_;
  std::map<std::string, std::vector<bool>> unwritten_;
};

ReferenceRun::ReferenceRun(Passes passes, Tolerance tolerance, DeviceInfo device, RunOnce run)
    : computation_(std::make_shared<Computation>(std::move(passes), tolerance, std::move(device),
                                                 std::move(run))) {
  for (const PlannedBuffer& buffer : computation_->passes().buffers) {
    if (buffer.role != Workload::Role::output) continue;
    answers_.emplace(
        buffer.name,
        Answer{Data(buffer.size, std::bind_front(&Computation::deliver, computation_, buffer.name)),
               {computation_, &computation_->unwritten(buffer.name)}});
  }
}

const Passes& ReferenceRun::passes() const { return computation_->passes(); }

}  // namespace vkbench::manifest
