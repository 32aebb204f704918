#include <chrono>

#include "harness/execute/host_storage.hpp"
#include "harness/execute/job.hpp"

namespace vkbench::harness {
namespace {

using program::guard_bytes;

class HostJob final : public Job {
 public:
  explicit HostJob(const program::Program& program)
      : Job(program, hold_on_host), kernel_(&std::get<HostKernel>(program.work)) {}

  RecordedRun record(const RunMode& mode) override {
    const auto run = [this, views = views(), batch = mode.batch] {
      const auto start = std::chrono::steady_clock::now();
      for (std::uint32_t repeat = 0; repeat < batch; ++repeat) (*kernel_)(views);
      return Sample{.host_ns = Nanoseconds(std::chrono::steady_clock::now() - start).count()};
    };
    return {.run = run, .run_for_checking = run};
  }

  void restore() override {
    for (const HeldResource& resource : resources())
      if (resource.declared().in_place()) resource.write_initial();
  }

 private:
  static HeldResource hold_on_host(const program::Resource& resource, std::size_t index) {
    return hold_in(std::make_shared<HostStorage>(resource.bytes() + 2 * guard_bytes), resource,
                   index);
  }

  HostBuffers views() const {
    std::vector<std::span<std::byte>> contents;
    for (const HeldResource& resource : resources())
      contents.emplace_back(dynamic_cast<HostStorage&>(*resource.storage()).data() + guard_bytes,
                            resource.declared().bytes());
    return HostBuffers(std::move(contents));
  }

  const HostKernel* kernel_;
};

}  // namespace

std::unique_ptr<Job> make_host_job(const program::Program& program) {
  return std::make_unique<HostJob>(program);
}

}  // namespace vkbench::harness
