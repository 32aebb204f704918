#include "profile/capture/collector.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include "base/plain_text.hpp"
#include "profile/capture/draft.hpp"
#include "profile/capture/staging.hpp"
#include "vkbench/error.hpp"

namespace vkbench::profile {
namespace {

namespace fs = std::filesystem;

/// All candidates together may take this many times the limit for one.
constexpr std::uint64_t kernels_at_the_limit = 8;

bool has_part_like(const std::string& name, const std::string& pattern) {
  return name.find(pattern) != name.npos ||
         fnmatch(('*' + pattern + '*').c_str(), name.c_str(), 0) == 0;
}

fs::path made_folder(const fs::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (error)
    throw UsageError(fmt::format("cannot make the folder '{}': {}; give --capture another path",
                                 folder.string(), error.message()));
  return folder;
}

/// A row's final name is not known yet, so this errs towards taking the kernel.
bool may_be_wanted(const CaptureOptions& options, const KernelIdentity& identity,
                   const std::string& label) {
  const std::string name = identity.name_under(label) + '-' + identity.short_hash();
  return options.patterns.empty() || (identity.given_name.empty() && label.empty()) ||
         std::ranges::any_of(options.patterns, [&](const std::string& pattern) {
           return pattern.find_first_of("=/*") != pattern.npos || has_part_like(name, pattern);
         });
}

}  // namespace

bool CaptureOptions::matches(const std::string& name) const {
  return patterns.empty() || std::ranges::any_of(patterns, std::bind_front(has_part_like, name));
}

Collector::Collector(CaptureOptions options)
    : options_(std::move(options)), scratch_(made_folder(options_.folder)) {}

void Collector::add(KernelFacts kernel) {
  const Hash id = kernel.id;
  kernels_.try_emplace(id, Known{std::move(kernel)});
}

const Candidate& Collector::reflect(Known& known) const {
  if (known.reflected) return *known.reflected;
  const KernelFacts& facts = known.facts;
  if (facts.words.empty()) throw Unsupported("the program gave the driver no SPIR-V for it");
  const os::ScopedFileNotes notes;
  const fs::path file = save_spirv(facts.words, scratch());
  const shader::Module module(file, {.entry = facts.entry});
  shader::ConstantValues values;
  for (const shader::Constant& constant : module.constants())
    if (facts.constants.contains(constant.id))
      values[constant.id] = facts.constants.at(constant.id);
  return known.reflected.emplace(Candidate{&facts,
                                           module.specialise(values),
                                           module.constants(),
                                           shader::entry_points(file, {}).size() > 1,
                                           {},
                                           {},
                                           {}});
}

CopyPlan Collector::accept(Known& known, const DispatchState& state) {
  constexpr std::size_t most_of_a_grid = 8;
  std::size_t& taken = known.taken[state.grid];
  // The room is kept for kernels that have no candidate yet.
  const std::uint64_t room = options_.most_bytes * (taken == 0 ? kernels_at_the_limit : 1);
  if (taken == most_of_a_grid) return {};
  Candidate candidate = reflect(known);
  candidate.reach = find_reach(*candidate.kernel, state);
  candidate.plan = plan_copies(*candidate.kernel, state, candidate.reach, options_.most_bytes);
  if (bytes_ + candidate.plan.bytes > room)
    throw Unsupported(
        fmt::format("earlier kernels had taken the {} that all may; raise --capture-size, or "
                    "choose with --kernel",
                    format_size(room)));
  ++taken;
  bytes_ += candidate.plan.bytes;
  candidate.plan.id = ++last_id_;
  candidate.plan.file = scratch() / fmt::format("{}.bin", last_id_);
  candidate.state = state;
  candidate.state.descriptors = std::vector<DescriptorFacts>();  // There may be very many
  return candidates_.emplace(last_id_, std::move(candidate)).first->second.plan;
}

CopyPlan Collector::plan(const KernelIdentity& identity, const DispatchState& state) {
  if (!kernels_.contains(state.kernel) || !may_be_wanted(options_, identity, state.label))
    return {};
  Known& known = kernels_.at(state.kernel);
  if (known.taken.size() >= most_rows_of_a_kernel && !known.taken.contains(state.grid)) return {};
  try {
    return accept(known, state);
  } catch (const std::runtime_error& error) {
    known.refusals[state.grid] = without_folder(on_one_line(error.what()), scratch());
    return {};
  }
}

void Collector::abandon(const Abandoned& capture) {
  const auto node = candidates_.extract(capture.id);
  if (!node) return;
  const Candidate& candidate = node.mapped();
  Known& known = kernels_.at(candidate.state.kernel);
  --known.taken[candidate.state.grid];
  known.refusals[candidate.state.grid] = capture.reason;
  bytes_ -= candidate.plan.bytes;
}

std::string Collector::why_missing(Hash kernel, const std::optional<Grid>& grid) const {
  if (!kernels_.contains(kernel)) return "the program has more kernels than vkbench keeps apart";
  for (const auto& [refused, reason] : kernels_.at(kernel).refusals)
    if (refused == grid.value_or(refused)) return reason;
  return "none of the dispatches that were copied was seen to end";
}

std::string without_folder(std::string text, const fs::path& folder) {
  const std::string prefix = folder.string() + '/';
  for (std::size_t at = 0; (at = text.find(prefix, at)) != text.npos;)
    text.erase(at, prefix.size());
  return text;
}

}  // namespace vkbench::profile
