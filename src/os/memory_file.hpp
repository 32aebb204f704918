#pragma once

#include <string>
#include <string_view>

namespace vkbench::os {

/// A file that is only in memory, so that its code may run even where TMPDIR forbids that.
class MemoryFile {
 public:
  /// Throws UsageError.
  MemoryFile(const char* name, std::string_view content);
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  /// A path by which this user's other processes can open it.
  std::string path() const;

 private:
  int descriptor_;
};

}  // namespace vkbench::os
