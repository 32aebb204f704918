#include "tune/records.hpp"

#include <fmt/core.h>

#include "base/names.hpp"
#include "base/overloaded.hpp"

namespace vkbench::tune {

Records::Records(const Task& task, const Space& space)
    : task_(&task), space_(&space), logs_(space.sizes().size()) {
  std::vector<Condition> conditions = task.tunable->conditions();
  conditions.push_back({"--cache", name_of(task.settings.cache)});
  const auto replay = [&](const Entry& entry) {
    if (const auto* file = std::get_if<InputFile>(&entry);
        file != nullptr && !file->is_unchanged(task.tunable->folder()))
      refuse_change(fmt::format("'{}'", file->path));
    learn(entry);
    // At once, since the trials that follow mean nothing for another kernel.
    if (const auto* saved = std::get_if<Condition>(&entry))
      for (const Condition& condition : conditions)
        if (condition.subject == saved->subject) learn(condition);
  };
  if (task.resume) journal_.emplace(*task.resume, replay);
  for (const Condition& condition : conditions) add(condition);
}

void Records::refuse_change(const std::string& subject) const {
  if (!task_->resume)
    throw UsageError(fmt::format("{} has changed since the search began; start it again", subject));
  throw UsageError(
      fmt::format("--resume '{}': {} has changed since that search began, so its times no longer "
                  "hold; undo the change, or name a new file",
                  task_->resume->string(), subject));
}

bool Records::learn(const Entry& entry) {
  const Overloaded take_in{
      [&](const Condition& condition) {
        const auto [known, is_new] = conditions_.try_emplace(condition.subject, line_of(condition));
        if (known->second != line_of(condition)) refuse_change(condition.subject);
        return is_new;
      },
      [&](const InputFile& file) {
        const auto [known, is_new] = files_.try_emplace(file.path, file);
        if (known->second.crc32 != file.crc32) refuse_change(fmt::format("'{}'", file.path));
        return is_new;
      },
      [&](const Trial& trial) {
        const std::optional<std::size_t> size = space_->size_of(trial.point);
        if (!size) refuse_change("the list of combinations");
        logs_[*size].add(trial);
        return true;
      },
      [&](const Checked& /*checked*/) { return !std::exchange(checked_, true); }};
  return std::visit(take_in, entry);
}

void Records::add(const Entry& entry) {
  if (!learn(entry) || !journal_) return;
  std::string settings;
  if (const auto* trial = std::get_if<Trial>(&entry)) {
    const auto [label, variant] = task_->tunable->name_at(trial->point);
    settings = label + '/' + variant;
  }
  journal_->add(line_of(entry, settings));
}

std::optional<std::string> Records::changed_file() const {
  for (const auto& [path, file] : files_)
    if (!file.is_unchanged(task_->tunable->folder())) return path;
  return std::nullopt;
}

}  // namespace vkbench::tune
