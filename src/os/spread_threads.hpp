#pragma once

#include <sched.h>

#include <map>

namespace vkbench::os {

/// While it lives, this process's other threads are dealt out among the cores. Left alone, the
/// system often keeps a software device's threads on one core, where no race between them can show.
class SpreadThreads {
 public:
  SpreadThreads();
  SpreadThreads(const SpreadThreads&) = delete;
  SpreadThreads& operator=(const SpreadThreads&) = delete;
  ~SpreadThreads();

 private:
  std::map<pid_t, cpu_set_t> cores_before_;
};

}  // namespace vkbench::os
