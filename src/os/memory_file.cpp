#include "os/memory_file.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <utility>

#include "vkbench/error.hpp"

namespace vkbench::os {

MemoryFile::MemoryFile(const char* name, std::string_view content)
    : descriptor_(memfd_create(name, MFD_CLOEXEC)) {
  if (std::cmp_equal(write(descriptor_, content.data(), content.size()), content.size())) return;
  close(descriptor_);
  throw UsageError(
      fmt::format("cannot keep {} in memory; raise `ulimit -f` and `ulimit -n`", name));
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::path() const {
  return fmt::format("/proc/{}/fd/{}", getpid(), descriptor_);
}

}  // namespace vkbench::os
