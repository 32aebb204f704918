#pragma once

#include <optional>
#include <vector>

#include "harness/execute/standalone_run.hpp"

namespace vkbench::harness {

/// Pushes a case's data out of the caches, by going over something larger.
class CacheEvictor {
 public:
  explicit CacheEvictor(const OpenDevice& target) : target_(target) {}

  void evict(Processor processor);
  /// Frees the host's memory that it goes over, until that is next needed.
  void release() { on_host_ = std::vector<std::uint64_t>(); }

 private:
  void evict_from_host();

  OpenDevice target_;
  std::optional<StandaloneRun> on_device_;
  std::vector<std::uint64_t> on_host_;
};

}  // namespace vkbench::harness
