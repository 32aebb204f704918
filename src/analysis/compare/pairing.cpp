#include "analysis/compare/pairing.hpp"

#include <algorithm>

#include "base/group_by.hpp"

namespace vkbench::analysis {
namespace {

/// One case in one file.
struct Entry {
  const Result* result;
  const SavedRun* saved;
  Evidence Pairing::* side;
};

void add_result(Evidence& evidence, const Result& result, const SavedRun& saved) {
  if (result.shader_hash) evidence.shader_hashes.insert(*result.shader_hash);
  if (!result.passed()) {
    (result.failed() ? evidence.failed : evidence.skipped) = &result;
    return;
  }
  evidence.terms.push_back(terms_of(result, saved.run));
  const std::vector<Reading> readings = readings_of(result, saved.run.device);
  if (readings.empty()) return;
  evidence.times.push_back(&*result.time);
  evidence.starts.insert(start_time(saved));
  std::ranges::copy(readings, std::back_inserter(evidence.readings));
}

}  // namespace

bool Pairing::taken_in_turns() const {
  return before.starts.size() > 1 && after.starts.size() > 1 &&
         *before.starts.begin() <= *after.starts.rbegin() &&
         *after.starts.begin() <= *before.starts.rbegin();
}

bool Pairing::is_one_measurement() const {
  return std::ranges::equal(before.times, after.times, [](const Time* one, const Time* other) {
    return one->summary.median_ns == other->summary.median_ns &&
           one->samples_ns == other->samples_ns;
  });
}

std::vector<Pairing> pair_by_name(Side before, Side after) {
  std::vector<Entry> entries;
  for (const auto& [files, side] : {std::pair{before, &Pairing::before}, {after, &Pairing::after}})
    for (const SavedRun& saved : files)
      for (const Result& result : saved.run.results) entries.push_back({&result, &saved, side});
  std::vector<Pairing> pairings;
  for (const auto& named : group_by(entries, [](const Entry& one) { return one.result->name; })) {
    Pairing& pairing = pairings.emplace_back(Pairing{named.front().result});
    for (const Entry& entry : named) add_result(pairing.*entry.side, *entry.result, *entry.saved);
  }
  return pairings;
}

}  // namespace vkbench::analysis
