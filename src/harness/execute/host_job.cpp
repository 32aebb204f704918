#include <chrono>
#include <cstring>
#include <new>

#include "harness/execute/job.hpp"

namespace vkbench::harness {
namespace {

class HostStorage final : public Storage {
 public:
  explicit HostStorage(std::size_t size)
      : bytes_(static_cast<std::byte*>(::operator new(size, alignment))) {}

  std::byte* data() const { return bytes_.get(); }
  void write(std::uint64_t offset, std::span<const std::byte> bytes) override {
    std::memcpy(data() + offset, bytes.data(), bytes.size());
  }
  void read(std::uint64_t offset, std::span<std::byte> bytes) override {
    std::memcpy(bytes.data(), data() + offset, bytes.size());
  }

 private:
  static constexpr std::align_val_t alignment{64};
  struct Free {
    void operator()(std::byte* bytes) const { ::operator delete(bytes, alignment); }
  };
  std::unique_ptr<std::byte, Free> bytes_;
};

class HostJob final : public Job {
 public:
  explicit HostJob(const Workload& workload)
      : workload_(&workload), buffers_(workload, [this](std::uint64_t size, Memory /*memory*/) {
          auto storage = std::make_shared<HostStorage>(size);
          payloads_.emplace_back(storage->data() + guard_bytes, size - 2 * guard_bytes);
          return storage;
        }) {}

  Buffers& buffers() override { return buffers_; }

  RecordedRun record(const RunMode& mode) override {
    const auto run = [this, views = HostBuffers(payloads_), batch = mode.batch] {
      const auto start = std::chrono::steady_clock::now();
      for (std::uint32_t repeat = 0; repeat < batch; ++repeat) workload_->host_kernel(views);
      return Sample{.host_ns = Nanoseconds(std::chrono::steady_clock::now() - start).count()};
    };
    return {.run = run, .run_for_checking = run};
  }

  void restore() override {
    for (std::size_t index = 0; index < payloads_.size(); ++index)
      if (const auto& buffer = workload_->buffers[index]; is_in_place(buffer))
        write_payload(*buffers_.storage()[index], *buffer.initial->load());
  }

 private:
  const Workload* workload_;
  std::vector<std::span<std::byte>> payloads_;
  Buffers buffers_;
};

}  // namespace

std::unique_ptr<Job> make_host_job(const Workload& workload) {
  return std::make_unique<HostJob>(workload);
}

}  // namespace vkbench::harness
