#include "profile/capture/folders.hpp"

#include <fmt/format.h>

#include <ranges>

#include "base/plain_text.hpp"
#include "harness/verify/dump.hpp"
#include "os/signals.hpp"
#include "profile/capture/glsl.hpp"
#include "profile/capture/replay.hpp"
#include "profile/capture/variation.hpp"
#include "shader/tools.hpp"
#include "vkbench/error.hpp"

namespace vkbench::profile {
namespace {

namespace fs = std::filesystem;
using Replayed = CaptureOutcome::Replay;

/// A name that needs no quotes in a shell, and that nothing in `parent` has.
std::string folder_name(const Result& kernel, const fs::path& parent) {
  constexpr std::size_t longest = 100;
  std::string wanted;
  for (const unsigned char c : kernel.label + '-' + kernel.variant) {
    if (std::isalnum(c) != 0 || c == '_')
      wanted += static_cast<char>(c);
    else if (!wanted.empty() && wanted.back() != '-')
      wanted += c == '=' ? '_' : '-';
  }
  wanted.resize(std::min(wanted.size(), longest));
  std::string name = wanted;
  for (int count = 2; exists(fs::symlink_status(parent / name)); ++count)
    name = fmt::format("{}-{}", wanted, count);
  return name;
}

bool is_mostly_unchanged(const DraftResource& resource) {
  std::size_t changed = 0;
  for (std::size_t at = 0; at < resource.after.size(); ++at)
    changed += resource.after[at] != resource.before[at] ? 1 : 0;
  return 4 * changed < resource.before.size();
}

/// Writes one candidate into a folder, and replays it.
class Trial {
 public:
  Trial(const Candidate& candidate, Provenance provenance, Replay replay)
      : candidate_(&candidate),
        provenance_(std::move(provenance)),
        replay_(std::move(replay)),
        folder_(fs::path(replay_.manifest).parent_path()),
        draft_(make_draft(candidate)) {}

  /// Throws Unsupported with the reason, unless the folder is fit to keep.
  Replayed verify() {
    save_spirv(candidate_->facts->words, folder_);
    if (!candidate_->kernel->needs.real_atomics.empty())
      provenance_.comments.emplace_back(
          "It has atomics on floats, so its answer can vary with their order. If a run is a "
          "mismatch, give the output a tolerance, such as relative = 1e-5.");
    if (passes_from_poison()) return Replayed::matches;
    if (std::ranges::none_of(draft_.resources, &DraftResource::is_output))
      throw Unsupported("it changed nothing, so a kernel that did nothing would pass");
    // Saving the outputs is slow, so it waits until there is a reason to look at them.
    const bool is_dumped = has_atomics(*candidate_->kernel);
    const Result result = replay(is_dumped);
    if (result.status == Status::ok) return Replayed::matches;
    if (result.status != Status::mismatch) throw Unsupported("its replay failed: " + result.reason);
    if (is_dumped && passes_with_keys(result)) return Replayed::varies_within_keys;
    return verify_varying(result);
  }

  /// Says why there is no GLSL, or what is wrong with it; empty if all is well.
  std::string add_glsl(bool must_match) const {
    Result result = replay_glsl(candidate_->facts->words);
    // GLSL allows less with an array whose length is a specialisation constant than SPIR-V does.
    if (result.status == Status::error && !candidate_->constants.empty())
      result = replay_glsl(shader::with_constants_settled(candidate_->kernel->words),
                           "// The values of the manifest's [constants] are built in.\n");
    if (result.status == Status::ok || (result.status == Status::mismatch && !must_match))
      return "";
    if (result.status == Status::mismatch)
      return "its GLSL gives another answer than its SPIR-V; `vkbench ab` shows by how much";
    remove(folder_ / glsl_file);
    return "no GLSL, since SPIRV-Cross could not make any that runs: " +
           result.reason.substr(0, result.reason.find('\n', result.reason.find('\n') + 1));
  }

 private:
  fs::path dump_folder() const { return folder_.parent_path() / "dump"; }

  Result replay(bool with_dump = false) const {
    save_data(draft_, folder_);
    os::replace_file(replay_.manifest, manifest_text(draft_, provenance_));
    Replay wanted = replay_;
    remove_all(dump_folder());
    if (with_dump && create_directory(dump_folder())) wanted.dump = dump_folder();
    return run_replay(wanted);
  }

  Result replay_glsl(const shader::Words& words, const std::string& heading = "") const try {
    Replay with_glsl = replay_;
    with_glsl.shader = folder_ / glsl_file;
    os::replace_file(with_glsl.shader, heading + to_glsl(words, candidate_->facts->entry));
    return run_replay(with_glsl);
  } catch (const Unsupported& error) {
    return failed_replay(error.what());
  }

  /// An output often holds the same answer already, from the frame before. If the kernel never
  /// reads it, the stronger check is to start it from poison, which works if all of it is written.
  bool passes_from_poison() {
    std::vector<DraftResource*> changed;
    for (DraftResource& each : draft_.resources)
      if (each.is_written && !each.is_read && is_mostly_unchanged(each)) changed.push_back(&each);
    for (DraftResource* each : changed) {
      each->starts_from_file = false;
      if (!each->is_output()) each->after = each->before;
    }
    if (changed.empty()) return false;
    if (replay().status == Status::ok) return true;
    for (DraftResource* each : changed) {
      each->starts_from_file = true;
      if (each->after == each->before) each->after = {};
    }
    return false;
  }

  /// Gives each output that differs in a replay the keys that allow for it. False if one has none.
  bool add_keys(const std::string& case_name) {
    for (DraftResource& each : draft_.resources) {
      if (!each.is_output()) continue;
      Bytes actual(each.after.size());
      os::read_into(harness::dump_file(dump_folder(), case_name, &each - draft_.resources.data(),
                                       "output.bin"),
                    0, actual);
      if (actual == each.after) continue;
      const TomlLines keys = keys_that_allow(each, actual);
      if (keys.empty()) return false;
      each.keys.emplace_back("# Its answer varies from run to run, so it is compared like this:");
      std::ranges::copy(keys, std::back_inserter(each.keys));
    }
    return true;
  }

  /// Keeps the keys that the last replay's outputs call for, if another replay then passes.
  bool passes_with_keys(const Result& dumped) {
    std::vector<TomlLines> own_keys;
    std::ranges::transform(draft_.resources, std::back_inserter(own_keys), &DraftResource::keys);
    if (add_keys(dumped.name) && replay().status == Status::ok) return true;
    for (std::size_t index = 0; index < own_keys.size(); ++index)
      draft_.resources[index].keys = own_keys[index];
    return false;
  }

  /// A mismatch is the capture's fault, unless the kernel also disagrees with itself.
  Replayed verify_varying(const Result& first) {
    const Result second = replay(true);
    if (second.status == Status::error) throw Unsupported("its replay failed: " + second.reason);
    if (first.check->wrong_runs == first.check->runs && first.output_crc32 == second.output_crc32)
      throw Unsupported("its replay gives another answer than the program got: " + first.reason);
    if (second.status == Status::mismatch && passes_with_keys(second))
      return Replayed::varies_within_keys;
    provenance_.comments.emplace_back(
        "Its answer varies from run to run, so a run is likely to be a mismatch. Give each output "
        "that varies a key that allows for it: order = \"any\" for a list, a tolerance such as "
        "relative = 1e-5 for a sum, or role = \"scratch\". `vkbench check` shows whether a race is "
        "the cause.");
    os::replace_file(replay_.manifest, manifest_text(draft_, provenance_));
    return Replayed::varies;
  }

  const Candidate* candidate_;
  Provenance provenance_;
  Replay replay_;
  fs::path folder_;
  Draft draft_;
};

/// A row of many grids may have no capture itself, and then takes any of its kernel's.
std::vector<CaptureId> captures_for(const RowSource& row, std::span<const RowSource> all) {
  std::vector<CaptureId> ids = row.captures;
  for (const RowSource& other : all)
    if (ids.empty() && other.kernel == row.kernel && (!row.grid || other.grid == row.grid))
      ids = other.captures;
  return ids;
}

CaptureOutcome save_capture(const Collector& collector, const Run& run, const Result& kernel,
                            const RowSource& source, std::span<const CaptureId> ids) {
  const CaptureOptions& options = collector.options();
  const fs::path draft = collector.scratch() / "draft";
  const Provenance provenance{
      folder_name(kernel, options.folder),
      {run.program->name, tamed(source.device)},
      {fmt::format("One dispatch of {} {}, as {} ran it. There it took {}.", kernel.label,
                   kernel.variant, run.program->name, kernel.note)}};
  CaptureOutcome outcome{.kernel = kernel.label + ' ' + kernel.variant,
                         .remark = collector.why_missing(source.kernel, source.grid)};
  for (const CaptureId id : std::views::reverse(ids)) {
    try {
      remove_all(draft);
      create_directory(draft);
      Trial trial(collector.candidate(id), provenance,
                  {draft / manifest_file, source.device, options.timeout});
      const Replayed replayed = trial.verify();
      outcome.remark = trial.add_glsl(replayed != Replayed::varies);
      if (os::interruption()) break;
      for (const fs::directory_entry& file : fs::directory_iterator(draft))
        outcome.bytes += file.file_size();
      rename(draft, options.folder / provenance.name);
      outcome.replay = replayed;
      outcome.folder = options.folder / provenance.name;
      break;
    } catch (const std::runtime_error& error) {
      outcome.remark = error.what();
    }
  }
  outcome.remark = on_one_line(without_folder(outcome.remark, draft));
  return outcome;
}

}  // namespace

void save_captures(const Collector& collector, const Run& run, std::span<const RowSource> sources,
                   const CaptureProgress& progress) {
  const CaptureOptions& options = collector.options();
  std::vector<std::size_t> chosen;
  for (std::size_t index = 0; index < run.results.size() && chosen.size() < options.top; ++index)
    if (const Result& each = run.results[index]; options.matches(each.label + '/' + each.variant) ||
                                                 options.matches(each.label + ' ' + each.variant))
      chosen.push_back(index);
  for (std::size_t done = 0; done < chosen.size() && !os::interruption(); ++done) {
    const Result& kernel = run.results[chosen[done]];
    const RowSource& source = sources[chosen[done]];
    progress.starting(done, chosen.size(), kernel.label);
    const CaptureOutcome outcome =
        save_capture(collector, run, kernel, source, captures_for(source, sources));
    if (!os::interruption() || !outcome.folder.empty()) progress.finished(outcome);
  }
}

}  // namespace vkbench::profile
