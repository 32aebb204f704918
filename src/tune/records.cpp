#include "tune/records.hpp"

#include <fmt/core.h>

#include "base/names.hpp"
#include "base/overloaded.hpp"
#include "os/files.hpp"

namespace vkbench::tune {
namespace {

/// Another program reads these, so nothing else would note them.
void note_scripts(const manifest::Manifest& manifest) {
  std::vector<std::string> words = manifest.reference.command;
  for (const auto* stages : {&manifest.stages, &manifest.reference.stages})
    for (const manifest::Stage& stage : *stages)
      std::ranges::copy(stage.source.command, std::back_inserter(words));
  for (const std::string& word : words)
    if (std::error_code absent;
        !word.starts_with('/') && is_regular_file(manifest.folder() / word, absent))
      os::note_input(manifest.folder() / word);
}

}  // namespace

Records::Records(const Task& task) : task_(&task), logs_(task.space->sizes().size()) {
  const manifest::Manifest& manifest = task.space->manifest();
  note_scripts(manifest);
  const std::array conditions{
      Condition{
          "the manifest",
          fmt::format("{:08x}", InputFile::read(manifest.place.file, manifest.folder()).crc32)},
      Condition{"--set", task.overrides}, Condition{"--cache", name_of(task.settings.cache)}};
  const auto replay = [&](const Entry& entry) {
    if (const auto* file = std::get_if<InputFile>(&entry);
        file != nullptr && !file->is_unchanged(manifest.folder()))
      refuse_change(fmt::format("'{}'", file->path));
    learn(entry);
    // At once, since the trials that follow mean nothing for another manifest.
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
        const std::optional<std::size_t> size = task_->space->size_of(trial.point);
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
    const manifest::Combination combination = task_->space->at(trial->point);
    settings = combination.label + '/' + combination.variant;
  }
  journal_->add(line_of(entry, settings));
}

std::optional<std::string> Records::changed_file() const {
  for (const auto& [path, file] : files_)
    if (!file.is_unchanged(task_->space->manifest().folder())) return path;
  return std::nullopt;
}

}  // namespace vkbench::tune
