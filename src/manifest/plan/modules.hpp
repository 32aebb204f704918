#pragma once

#include <deque>
#include <mutex>

#include "shader/module.hpp"
#include "vkbench/error.hpp"

namespace vkbench::manifest {

/// Compiles a shader once for each set of options, and remembers the latest `capacity`. Several
/// threads may use it at once.
class Modules {
 public:
  explicit Modules(std::size_t capacity = SIZE_MAX) : capacity_(capacity) {}

  /// Throws UsageError if the shader does not compile.
  std::shared_ptr<const shader::Module> get(const std::filesystem::path& shader,
                                            const shader::SourceOptions& options);

 private:
  using Compiled = std::variant<std::shared_ptr<const shader::Module>, UsageError>;
  using Known = std::map<std::pair<std::filesystem::path, shader::SourceOptions>, Compiled>;

  Compiled find_or_compile(const Known::key_type& key);

  std::size_t capacity_;
  std::mutex mutex_;
  Known known_;
  std::deque<Known::iterator> oldest_first_;
};

}  // namespace vkbench::manifest
