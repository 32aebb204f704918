#include "analysis/pairing.hpp"

#include <algorithm>
#include <map>

namespace vkbench::analysis {
namespace {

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
  std::vector<Pairing> pairings;
  std::map<std::string_view, std::size_t> places;
  const auto gather = [&](Side side, Evidence Pairing::* evidence) {
    for (const SavedRun& saved : side) {
      for (const Result& result : saved.run.results) {
        const auto [place, added] = places.emplace(result.name, pairings.size());
        if (added) pairings.push_back({&result});
        add_result(pairings[place->second].*evidence, result, saved);
      }
    }
  };
  gather(before, &Pairing::before);
  gather(after, &Pairing::after);
  return pairings;
}

}  // namespace vkbench::analysis
