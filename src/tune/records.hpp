#pragma once

#include <map>

#include "tune/journal.hpp"
#include "tune/task.hpp"

namespace vkbench::tune {

/// All that a search has learnt, in this run and in those that it resumes.
class Records {
 public:
  /// Throws UsageError if the task cannot go on from its file. Both arguments must outlive it.
  Records(const Task& task, const Space& space);

  /// Records an entry, in the file too if there is one. Throws UsageError if it contradicts
  /// another.
  void add(const Entry& entry);

  /// The trials of each size.
  const std::vector<TrialLog>& logs() const { return logs_; }
  bool is_checked() const { return checked_; }
  /// The first input file that no longer holds what it did.
  std::optional<std::string> changed_file() const;

 private:
  /// Takes in an entry. False if it was known already.
  bool learn(const Entry& entry);
  [[noreturn]] void refuse_change(const std::string& subject) const;

  const Task* task_;
  const Space* space_;
  std::vector<TrialLog> logs_;
  std::map<std::string, std::string> conditions_;  ///< Their lines, by subject
  std::map<std::string, InputFile> files_;
  bool checked_ = false;
  std::optional<Journal> journal_;
};

}  // namespace vkbench::tune
