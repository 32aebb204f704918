#include "manifest/plan/modules.hpp"

namespace vkbench::manifest {

std::shared_ptr<const shader::Module> Modules::get(const std::filesystem::path& shader,
                                                   const shader::SourceOptions& options) {
  const Compiled compiled = find_or_compile({shader, options});
  if (const auto* error = std::get_if<UsageError>(&compiled)) throw UsageError(*error);
  return std::get<0>(compiled);
}

Modules::Compiled Modules::find_or_compile(const Known::key_type& key) {
  std::unique_lock lock(mutex_);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  lock.unlock();
  Compiled compiled;
  try {
    compiled = std::make_shared<const shader::Module>(key.first, key.second);
  } catch (const UsageError& error) {
    compiled = error;
  }
  lock.lock();
  if (const auto [place, is_new] = known_.emplace(key, compiled); is_new)
    oldest_first_.push_back(place);
  if (oldest_first_.size() > capacity_) {
    known_.erase(oldest_first_.front());
    oldest_first_.pop_front();
  }
  return compiled;
}

}  // namespace vkbench::manifest
